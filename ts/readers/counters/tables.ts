import { kindOf } from "../../counters/catalogue/counter.js";
import { dialectOf } from "../../counters/catalogue/dialect.js";
import { readCatalogueFile, rowsOf } from "../../counters/catalogue/load.js";
import { CatalogueError } from "../../counters/errors.js";
import { readRequests } from "../../counters/requests.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { UsageError } from "../../support/errors.js";
import { DamagedFile, type Reading } from "../reader.js";

function asDamage(error: unknown, { input }: Reading): never {
  if (error instanceof CatalogueError) {
    const { file, ...place } = error.location;
    throw file === input.name ? new DamagedFile(error.reason, place) : new DamagedFile(error.message);
  }
  throw error instanceof UsageError ? new DamagedFile(error.message) : error;
}

/** The table has the file's own definitions. Rules get those of included files too, from its `content`. */
export async function readDefinitions(reading: Reading): Promise<TableData[][]> {
  const table = new TableBuilder("counter_definition", { by: "line" });
  try {
    const file = await readCatalogueFile(reading.input);
    const dialect = dialectOf([file]);
    reading.content = file;
    reading.dialect = file.form === "xml" ? `${dialect}-xml` : file.form;
    for (const { architecture, definition } of rowsOf([file], dialect)) {
      const { name, block, event, expression, location } = definition;
      if (location.file !== reading.input.name) continue;
      const type = kindOf(definition);
      table.addRow({ architecture, name, type, block, event, expression }, location.line!);
    }
  } catch (error) {
    asDamage(error, reading);
  }
  return [[table.finish()]];
}

export async function readRequestTable(reading: Reading): Promise<TableData[][]> {
  const table = new TableBuilder("counter_request", { by: "line" });
  const requests = await readRequests(reading.input).catch((error) => asDamage(error, reading));
  for (const { name, pass, location } of requests) table.addRow({ name, pass }, location.line!);
  return [[table.finish()]];
}
