import type { TableData } from "../../model/table.js";
import { Environment } from "../environment.js";
import type { Reading } from "../reader.js";
import { readArray } from "./arrays.js";
import { ARRAYS } from "./layouts.js";
import { readOtherRecords } from "./other-records.js";
import { type NameTable, resolveNames } from "./resolve.js";
import { readTexts, resolveSamples, type SampleTexts } from "./samples.js";
import { OPEN_ARRAY, OPEN_OBJECT } from "./scanner.js";
import { operationTable, readAgents, readMetadata, readNameTable, readSavedFiles } from "./small-parts.js";
import type { JsonStream } from "./stream.js";
import { readSummary } from "./summary.js";

const CONTAINERS = ["strings", "strings/correlation_id", "buffer_records", "callback_records"];
const REQUIRED = [
  "metadata",
  "agents",
  "strings",
  "strings/buffer_records",
  "buffer_records",
  "callback_records",
];
const ARRAYS_OF_EVERY_ERA = ["kernel_dispatch", "hip_api", "hsa_api", "marker_api", "memory_copy"];
/** No rule reads these, and on a node of eight GPUs they are most of a megabyte. */
const AGENT_DETAILS = ["caches", "io_links", "mem_banks"];
const OF_NO_INTEREST = ["strings/counters", "cereal_class_version"];

/** Reads the members of one process's object, in whatever order they stand. */
export class ProcessReader {
  private readonly tables: TableData[] = [];
  private readonly seen = new Set<string>();
  private names: NameTable = [];
  private readonly sampleTexts: SampleTexts = { instruction: [], comment: [] };

  constructor(
    private readonly json: JsonStream,
    private readonly root: string,
    private readonly reading: Reading,
  ) {}

  /** Consumes the value at `path` below the process. */
  async read(path: string): Promise<void> {
    const { json, reading } = this;
    const pointer = `${this.root}/${path}`;
    const opening = await json.peek();
    const array = Object.hasOwn(ARRAYS, path) ? ARRAYS[path] : undefined;
    if (this.seen.has(path)) {
      reading.problems.add("missing-section", `${path} stands twice`, { pointer });
      await json.skip();
    } else if (array && opening === OPEN_ARRAY) {
      this.seen.add(path);
      this.tables.push(...(await readArray(json, array, pointer, reading)));
    } else if (CONTAINERS.includes(path) && opening === OPEN_OBJECT) {
      this.seen.add(path);
      await json.members((key) => this.read(`${path}/${key}`));
    } else if (await this.readSmallPart(path, pointer)) {
      this.seen.add(path);
    } else if (path.startsWith("buffer_records/") && !array) {
      this.tables.push(...(await readOtherRecords(json, path, pointer, reading)));
    } else if (/^env/.test(path)) {
      const environment = new Environment();
      await environment.read(json, path, pointer);
      this.tables.push(...environment.finish());
    } else if ((await json.skip()) && !OF_NO_INTEREST.includes(path)) {
      reading.noteUnchecked(path.replaceAll("/", "."));
    }
  }

  finish(): TableData[] {
    for (const path of [...REQUIRED, ...ARRAYS_OF_EVERY_ERA.map((name) => `buffer_records/${name}`)]) {
      const container = path.split("/").slice(0, -1).join("/");
      if (this.seen.has(path) || (container && !this.seen.has(container))) continue;
      const message = `${path.replaceAll("/", ".")} is missing or of the wrong type`;
      this.reading.problems.add("missing-section", message, {
        pointer: container ? `${this.root}/${container}` : this.root,
      });
    }
    resolveNames(this.tables, this.names);
    resolveSamples(this.tables, this.sampleTexts);
    return this.tables;
  }

  private async readSmallPart(path: string, pointer: string): Promise<boolean> {
    const { json, reading, tables } = this;
    switch (path) {
      case "metadata":
        tables.push(...readMetadata(await json.value(), pointer, reading));
        return true;
      case "agents":
        tables.push(readAgents(await json.value(AGENT_DETAILS), pointer, reading));
        return true;
      case "summary":
        tables.push(...(await readSummary(json, pointer, reading)));
        return true;
      case "strings/buffer_records":
      case "strings/callback_records": {
        const tracing = path === "strings/buffer_records" ? "buffer" : "callback";
        const names = await readNameTable(json);
        if (tracing === "buffer") this.names = names;
        if (reading.options.domains.includes("operation"))
          tables.push(operationTable(names, tracing, pointer));
        return true;
      }
      case "strings/pc_sample_instructions":
        this.sampleTexts.instruction = await readTexts(json);
        return true;
      case "strings/pc_sample_comments":
        this.sampleTexts.comment = await readTexts(json);
        return true;
      case "strings/att_filenames":
        tables.push(readSavedFiles(await json.value(), "thread_trace", pointer));
        return true;
      case "strings/code_object_snapshot_filenames":
        tables.push(readSavedFiles(await json.value(), "code_object", pointer));
        return true;
      default:
        return false;
    }
  }
}
