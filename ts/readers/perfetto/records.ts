import { parseAgentLabel } from "../../model/agent-label.js";
import { columnsOf, type Domain } from "../../model/domains/index.js";
import { CONVERTED, ROCM_6 } from "../../model/format.js";
import { add, type Int } from "../../model/int.js";
import { withoutKdSuffix } from "../../model/kinds.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn } from "../../model/table-builder.js";
import { MAX_UNKNOWN_NAMES } from "../../support/limits.js";
import { quote } from "../../support/wording.js";
import { parseInteger } from "../csv/cells.js";
import { dropPlaceholders } from "../database-quirks.js";
import type { Reading } from "../reader.js";
import { ANNOTATIONS, COMMON, SPELT_SIZES } from "./annotations.js";
import { INSTANT, type TraceEvent } from "./event.js";
import { RecordTable, type Suspended } from "./record-table.js";
import type { Track } from "./state.js";

/** rocprofv3's records in the trace of one process. An end follows its begin in the file, whatever their times. */
export class RecordSlices {
  private readonly tables = new Map<string | undefined, RecordTable>();
  private open: RecordTable | undefined;
  private openTrack: Track | undefined;
  private readonly suspended = new Map<Track | undefined, { table: RecordTable; record: Suspended }[]>();
  /** Null for a trace that the profiler wrote itself; for a converted one, the track of its process. */
  private convertedProcess: Track | null | undefined;

  constructor(private readonly reading: Reading) {}

  get isEmpty(): boolean {
    return this.tables.size === 0;
  }

  /** `rocpd convert` writes the processes of all its databases into one trace, one after the other. */
  isOfNextProcess({ track, category }: TraceEvent): boolean {
    const { convertedProcess } = this;
    return Boolean(
      convertedProcess &&
        track?.parent &&
        track.parent !== convertedProcess &&
        Object.hasOwn(ANNOTATIONS, category ?? ""),
    );
  }

  /** Says whether the slice or instant is one of rocprofv3's records. */
  begin(event: TraceEvent): boolean {
    const table = this.tableOf(event);
    if (!table) return false;
    if (this.convertedProcess === undefined) {
      const isSpelt = typeof event.values[event.names.indexOf("kind")] === "string";
      this.convertedProcess = (isSpelt && event.track?.parent) || null;
    }
    this.suspendOpen();
    table.begin(event);
    if (event.type === INSTANT) {
      table.end(event.timestamp);
    } else {
      this.open = table;
      this.openTrack = event.track;
    }
    return true;
  }

  /** Says whether one of the records was open on the event's track. */
  end(event: TraceEvent): boolean {
    if (!this.open || this.openTrack !== event.track) {
      const entry = this.suspended.get(event.track)?.pop();
      if (!entry) return false;
      this.suspendOpen();
      entry.table.resume(entry.record);
      this.open = entry.table;
    }
    this.open.end(event.timestamp);
    this.open = undefined;
    return true;
  }

  finish(): TableData[] {
    this.suspendOpen();
    for (const { table, record } of [...this.suspended.values()].flat()) {
      const name = record.cells.find(([column]) => column === "name" || column === "symbol_name")?.[1];
      this.reading.problems.add("broken-trace", `the slice ${quote(String(name))} begins and never ends`, {
        offset: record.offset,
      });
      table.resume(record);
      table.end(undefined);
    }
    const tables = [...this.tables].flatMap(([category, records]) => {
      const finished = records.finish();
      const [table] = finished;
      if (table?.domain === "other_record" && table.columns.kind_id)
        addColumn(table, "kind", () => category?.toUpperCase());
      return finished;
    });
    this.reading.dialect ??= dialectOf(tables);
    for (const table of tables) {
      if (this.reading.dialect === CONVERTED && !table.parent) {
        normalizeConverted(table, this.convertedProcess?.pid);
        dropPlaceholders(table, this.reading);
      }
      normalize(table, this.reading.dialect);
    }
    return tables;
  }

  private tableOf(event: TraceEvent): RecordTable | undefined {
    const { category } = event;
    let table = this.tables.get(category);
    if (!table && category !== undefined && Object.hasOwn(ANNOTATIONS, category)) {
      table = new RecordTable(category as Domain, ANNOTATIONS[category as Domain]!, this.reading);
      this.tables.set(category, table);
    } else if (!table && this.tables.size < MAX_UNKNOWN_NAMES && isOfOtherKind(event)) {
      table = new RecordTable("other_record", COMMON, this.reading);
      this.tables.set(category, table);
      this.reading.noteUnchecked(`category ${category}`);
    }
    return table;
  }

  private suspendOpen(): void {
    if (!this.open) return;
    if (!this.suspended.has(this.openTrack)) this.suspended.set(this.openTrack, []);
    this.suspended.get(this.openTrack)!.push({ table: this.open, record: this.open.suspend() });
    this.open = undefined;
  }
}

/** A slice with the annotations of rocprofv3. A converted trace of rocprof-sys has them too, with kinds in lower case. */
function isOfOtherKind({ names, values, annotations }: TraceEvent): boolean {
  const annotation = (name: string) =>
    names.indexOf(name) < annotations ? values[names.indexOf(name)] : undefined;
  return annotation("delta_ns") !== undefined && /^[A-Z\d_]+$/.test(String(annotation("kind") ?? ""));
}

function dialectOf(tables: readonly TableData[]): string | undefined {
  if (tables.some((table) => table.columns.kind && !table.columns.kind_id)) return CONVERTED;
  const labels = tables.flatMap((table) => [
    ...(storedColumn(table, table.columns.agent_label ? "agent_label" : "dst_agent_label")?.distinct() ?? []),
  ]);
  return labels.length > 0 && labels.every((label) => parseAgentLabel(label)?.by === "logical")
    ? ROCM_6
    : undefined;
}

function normalizeConverted(table: TableData, pid: Int | undefined): void {
  addColumn(table, "pid", () => pid);
  // The annotation `operation` only repeats the slice's name, which for a marker is its message.
  if (table.domain === "marker_api") delete table.columns.operation;
  for (const [size, spare] of Object.entries(SPELT_SIZES) as [keyof typeof SPELT_SIZES, "text"][]) {
    const sizes = storedColumn(table, spare)?.map(
      (text) => /^(\d+) \(x=(\d+), y=(\d+), z=(\d+)\)$/.exec(text) ?? [text, text],
    );
    if (!sizes) continue;
    (["size", "x", "y", "z"] as const).forEach((part, index) => {
      const cells = sizes.map((parts) => parseInteger(parts[index + 1] ?? ""));
      addColumn(table, `${size}_${part}`, (row) => cells.get(row));
    });
    delete table.columns[spare];
  }
}

/** Brings the columns to the meaning that they have in the other formats. */
function normalize(table: TableData, dialect: string | undefined): void {
  if (table.domain === "kernel_dispatch") {
    const names = storedColumn(table, "symbol_name")?.map(withoutKdSuffix);
    addColumn(table, "name", (row) => names?.get(row));
    // Since ROCm 7.0 the direct writer shows the queue's handle less one.
    const queues = storedColumn(table, "queue")?.map((queue) => add(queue, 1));
    if (dialect === undefined) addColumn(table, "queue", (row) => queues?.get(row));
  } else if (
    table.domain !== "marker_api" &&
    table.columns.name &&
    columnsOf(table.domain).includes("operation")
  ) {
    table.columns.operation ??= table.columns.name;
  }
}
