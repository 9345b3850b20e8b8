import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn, TableBuilder } from "../../model/table-builder.js";
import type { Reading } from "../reader.js";
import { readArray } from "./arrays.js";
import { readOtherRecords } from "./other-records.js";
import { addOperationNames, type NameTable, resolveNames } from "./resolve.js";
import { OPEN_ARRAY, OPEN_OBJECT } from "./scanner.js";
import { SDK_ARRAYS } from "./sdk-layouts.js";
import { operationTable, readAgents, readMetadata, readNameTable } from "./small-parts.js";
import { type JsonStream, withJson } from "./stream.js";

const ROOT = "/rocprofiler-sdk-json-tool";
const CONTAINERS = ["", "/callback_records", "/buffer_records"];
const REQUIRED = [
  "/metadata",
  "/agents",
  "/callback_records/names",
  "/buffer_records/names",
  "/buffer_records/kernel_dispatch",
];
const LOAD_PHASE = 1;

/** The test tool has no table of symbols, only the callbacks that announce them. */
function loadedSymbols(callbacks: TableData): TableData {
  const symbols = new TableBuilder("kernel_symbol", callbacks.addressing);
  const [phases, ids, objects, names] = (
    ["phase", "kernel_id", "code_object_id", "mangled_name"] as const
  ).map((name) => storedColumn(callbacks, name));
  for (let row = 0; row < callbacks.length; row++) {
    if (phases?.get(row) !== LOAD_PHASE) continue;
    const name = names?.get(row);
    symbols.addRow(
      { kernel_id: ids?.get(row), code_object_id: objects?.get(row), name, mangled_name: name },
      row,
    );
  }
  return symbols.finish();
}

/** Reads the file of the tool that the SDK's own tests load. */
class SdkToolReader {
  /** By the path of the member that they came from. */
  private readonly parts = new Map<string, TableData[]>();
  private readonly names: Record<"buffer" | "callback", NameTable> = { buffer: [], callback: [] };

  constructor(
    private readonly json: JsonStream,
    private readonly reading: Reading,
  ) {}

  async read(path: string): Promise<void> {
    const { json, reading, parts } = this;
    const pointer = ROOT + path;
    const opening = await json.peek();
    const array = Object.hasOwn(SDK_ARRAYS, path.slice(1)) ? SDK_ARRAYS[path.slice(1)] : undefined;
    const tracing = /^\/(buffer|callback)_records\/names$/.exec(path)?.[1] as
      | "buffer"
      | "callback"
      | undefined;
    if (CONTAINERS.includes(path) && opening === OPEN_OBJECT) {
      await json.members((key) => this.read(`${path}/${key}`));
    } else if (array && opening === OPEN_ARRAY) {
      const tables = await readArray(json, array, pointer, reading);
      if (array.subject) addColumn(tables[0]!, "domain", () => array.subject);
      parts.set(path, array.subject === "kernel_symbol" ? [tables[0]!, loadedSymbols(tables[0]!)] : tables);
    } else if (tracing) {
      this.names[tracing] = await readNameTable(json);
      parts.set(path, [operationTable(this.names[tracing], tracing, pointer)]);
    } else if (path === "/metadata") {
      parts.set(path, readMetadata(await json.value(), pointer, reading));
    } else if (path === "/agents") {
      parts.set(path, [readAgents(await json.value(), pointer, reading)]);
    } else if (path.startsWith("/buffer_records/") && !array) {
      parts.set(path, await readOtherRecords(json, path.slice(1), pointer, reading));
    } else if ((await json.skip()) && path !== "/call_stack") {
      reading.noteUnchecked(path.slice(1).replaceAll("/", "."));
    }
  }

  finish(): TableData[] {
    const { parts } = this;
    for (const path of REQUIRED.filter((required) => !parts.has(required))) {
      const message = `${path.slice(1).replaceAll("/", ".")} is missing or of the wrong type`;
      this.reading.problems.add("missing-section", message, { pointer: ROOT });
    }
    // The same calls may be there twice, once with their arguments.
    const hasArguments = parts.get("/buffer_records/rocdecode_api_ext_traces")?.[0]?.length;
    parts.delete(`/buffer_records/rocdecode_api${hasArguments ? "" : "_ext"}_traces`);
    const tables = [...parts.values()].flat();
    resolveNames(
      tables.filter(({ domain }) => domain !== "callback"),
      this.names.buffer,
    );
    for (const table of tables) {
      if (table.domain === "callback") addOperationNames(table, this.names.callback);
      // The file has no table of messages, so a marker goes by its function.
      if (table.domain === "marker_api") delete table.columns.name;
    }
    return tables;
  }
}

export function readSdkTool(reading: Reading): Promise<TableData[][]> {
  return withJson(reading, async (json) => {
    const reader = new SdkToolReader(json, reading);
    await json.members((key) => (`/${key}` === ROOT ? reader.read("") : json.skip()));
    return [reader.finish()];
  });
}
