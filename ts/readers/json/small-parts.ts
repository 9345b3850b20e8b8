import { withoutCredentials } from "../../model/credentials.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { Environment } from "../environment.js";
import type { Reading } from "../reader.js";
import { agentCells } from "./agents.js";
import type { NameTable } from "./resolve.js";
import type { JsonObject, JsonValue } from "./scanner.js";
import type { JsonStream } from "./stream.js";
import { asArray, asInt, asObject, asText } from "./values.js";

/** The `setting` table of a `config` object. A list becomes its items, joined by commas. An environment is left out. */
export function settingCells(config: JsonObject): { name: string; text: string }[] {
  const textOf = (value: JsonValue | undefined): string =>
    typeof value === "object" && value !== null ? Object.values(value).map(textOf).join(",") : String(value);
  const settings = Object.entries(config).filter(([name]) => !/^env/i.test(name));
  return settings.map(([name, value]) => ({ name, text: textOf(value) }));
}

export function readMetadata(value: JsonValue, pointer: string, reading: Reading): TableData[] {
  const metadata = asObject(value);
  const process = new TableBuilder("process", { by: "pointer", pointer });
  for (const key of ["pid", "init_time", "fini_time"] as const) {
    process.writer(key).set(asInt(metadata[key]));
    if (asInt(metadata[key]) === undefined) {
      reading.problems.add("missing-section", `metadata has no integer ${key}`, { pointer });
    }
  }
  const args = asArray(metadata.command).map((arg) => asText(arg) ?? "");
  process.addRow({ command: withoutCredentials(args) || undefined }, 0);
  const environment = new Environment();
  environment.addCommand(`${pointer}/command`, args.join(" "));
  environment.addAt(pointer, { ...metadata, command: null });
  const settings = new TableBuilder("setting", { by: "pointer", pointer: `${pointer}/config` });
  for (const cells of settingCells(asObject(metadata.config))) settings.addRow(cells, 0);
  return [process.finish(), settings.finish(), ...environment.finish()];
}

export function readAgents(value: JsonValue, pointer: string, reading: Reading): TableData {
  const builder = new TableBuilder("agent", { by: "index", pointer });
  asArray(value).forEach((agent, index) => {
    const cells = agentCells(asObject(agent));
    const essentials = {
      "id.handle": cells.handle,
      type: cells.agent_type,
      node_id: cells.node_id,
      name: cells.name,
    };
    for (const [key, cell] of Object.entries({ ...essentials, logical_node_id: cells.logical_node_id })) {
      if (cell !== undefined) continue;
      reading.problems.add("missing-field", `${key} is missing or of the wrong type`, {
        pointer: `${pointer}/${index}`,
      });
    }
    builder.addRow(cells, index);
  });
  if (builder.length === 0) reading.problems.add("missing-section", "no agent is listed", { pointer });
  return builder.finish();
}

/** These thousands of names are most of a small file, and hold no number that the built-in parser could round. */
export async function readNameTable(json: JsonStream): Promise<NameTable> {
  return asArray(json.scanner.quickValue("]}]") ?? (await json.value()))
    .map(asObject)
    .map(({ kind, operations }) => ({ kind: asText(kind), operations: asArray(operations).map(asText) }));
}

export function operationTable(names: NameTable, tracing: "buffer" | "callback", pointer: string): TableData {
  const builder = new TableBuilder("operation", { by: "index", pointer });
  const [tracings, kinds, kindIds, operations, operationIds] = (
    ["tracing", "kind", "kind_id", "name", "operation_id"] as const
  ).map((column) => builder.writer(column));
  names.forEach((entry, kindId) => {
    entry.operations.forEach((name, operationId) => {
      tracings!.set(tracing);
      kinds!.set(entry.kind);
      kindIds!.set(kindId);
      operations!.set(name);
      operationIds!.set(operationId);
      builder.endRow(kindId);
    });
  });
  return builder.finish();
}

export function readSavedFiles(value: JsonValue, type: string, pointer: string): TableData {
  const builder = new TableBuilder("saved_file", { by: "index", pointer });
  asArray(value).forEach((name, index) => {
    if (asText(name)) builder.addRow({ type, name: asText(name) }, index);
  });
  return builder.finish();
}
