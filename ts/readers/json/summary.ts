import { domainOfKind } from "../../model/kinds.js";
import type { TableData } from "../../model/table.js";
import { addColumn, TableBuilder } from "../../model/table-builder.js";
import { list } from "../../support/wording.js";
import { type Reading, tooMany } from "../reader.js";
import { type JsonObject, OPEN_ARRAY, OPEN_OBJECT } from "./scanner.js";
import { eachValue, type JsonStream } from "./stream.js";
import { asFloat, asInt, asObject, asText } from "./values.js";

const FIGURE_KEYS = ["count", "sum", "sqr", "min", "max", "mean", "stddev", "variance"];

/** rocprofv3 has some twenty. */
const MAX_DOMAINS = 1000;

function figureCells(stats: JsonObject, pointer: string, reading: Reading) {
  const cells = {
    calls: asInt(stats.count),
    total: asInt(stats.sum),
    sum_of_squares: asInt(stats.sqr),
    min: asInt(stats.min),
    max: asInt(stats.max),
    mean: asFloat(stats.mean),
    stddev: asFloat(stats.stddev),
    variance: asFloat(stats.variance),
  };
  if (Object.values(cells).includes(undefined)) {
    reading.problems.add("missing-field", `one of ${list(FIGURE_KEYS)} is missing or of the wrong type`, {
      pointer,
    });
  }
  return cells;
}

/** Passes a value that is no object. */
async function eachMember(json: JsonStream, visit: (key: string) => Promise<unknown>): Promise<unknown> {
  return (await json.peek()) === OPEN_OBJECT ? json.members(visit) : json.skip();
}

/** The rows are streamed: a program whose markers all differ has millions. */
async function readDomain(json: JsonStream, pointer: string, reading: Reading) {
  const rowsPointer = `${pointer}/stats/operations`;
  const rows = new TableBuilder("statistic", { by: "index", pointer: rowsPointer });
  const stats: JsonObject = Object.create(null);
  let name = "";
  const readStat = async (key: string) => {
    if (key === "operations" && (await json.peek()) === OPEN_ARRAY) {
      await eachValue(json, (item, row) => {
        const { key, value } = asObject(item);
        rows.addRow(
          { name: asText(key), ...figureCells(asObject(value), `${rowsPointer}/${row}`, reading) },
          row,
        );
      });
    } else if (FIGURE_KEYS.includes(key)) {
      stats[key] = await json.value();
    } else {
      await json.skip();
    }
  };
  await eachMember(json, async (key) => {
    if (key === "domain") name = asText(await json.value()) ?? "";
    else if (key === "stats") await eachMember(json, readStat);
    else await json.skip();
  });
  return { name, stats, rows: rows.finish() };
}

export async function readSummary(json: JsonStream, pointer: string, reading: Reading): Promise<TableData[]> {
  const totals = new TableBuilder("domain_statistic", { by: "index", pointer });
  const perDomain: TableData[] = [];
  const keepDomain = async (index: number) => {
    if (index === MAX_DOMAINS) throw tooMany(MAX_DOMAINS, "domains in a summary", { pointer });
    const { name, stats, rows } = await readDomain(json, `${pointer}/${index}`, reading);
    const domain = domainOfKind(name) ?? name.toLowerCase();
    totals.addRow({ name, domain, ...figureCells(stats, `${pointer}/${index}`, reading) }, index);
    addColumn(rows, "domain", () => domain);
    perDomain.push(rows);
  };
  await ((await json.peek()) === OPEN_ARRAY ? json.items(keepDomain) : json.skip());
  return [totals.finish(), ...perDomain];
}
