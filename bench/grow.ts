// Large inputs of one format, made of the corpus's rows repeated later and later in time.
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { withDatabase } from "../fixtures/sqlite.js";

export function corpusFile(path: string): string {
  const corpus = process.env.ROCPROF_CHECK_CORPUS;
  if (!corpus) throw new Error("this input needs ROCPROF_CHECK_CORPUS");
  return join(corpus, path);
}

export function unpacked(path: string): string {
  return gunzipSync(readFileSync(path)).toString();
}

function span(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b)) + 1;
}

/** Appends whole repeats until the file has this many bytes. */
function fill(target: string, bytes: number, textOf: (repeat: number) => string): void {
  for (let repeat = 0, size = 0; size < bytes; size = statSync(target).size) {
    let batch = "";
    while (batch.length < 2 ** 20) batch += textOf(repeat++);
    appendFileSync(target, batch);
  }
}

/** The columns that move on together from one repeat to the next. */
const MOVING_COLUMNS = [["Dispatch_Id"], ["Correlation_Id"], ["Start_Timestamp", "End_Timestamp"]];

/** For a file of rocprofv3 with no quote or line break in a name. */
export function growCsv(text: string, target: string, bytes: number): void {
  const lines = text.trimEnd().split("\n");
  const [header, ...rows] = lines.map((line) => line.match(/"[^"]*"|[^,]+/g)!);
  const steps = new Map<number, number>();
  for (const names of MOVING_COLUMNS) {
    const columns = names.map((name) => header!.indexOf(`"${name}"`));
    const step = span(columns.flatMap((column) => rows.map((row) => Number(row[column]))));
    for (const column of columns) steps.set(column, step);
  }
  writeFileSync(target, `${header}\n`);
  fill(target, bytes, (repeat) => {
    const moved = (cell: string, column: number) =>
      steps.has(column) ? Number(cell) + repeat * steps.get(column)! : cell;
    return rows.map((row) => `${row.map(moved)}\n`).join("");
  });
}

/** The kernel trace that rocprofv3 would write beside this JSON, as no CSV of the corpus has many long names. */
export function kernelCsvOf(json: string): string {
  const [{ kernel_symbols: symbols, buffer_records: records }] = JSON.parse(json)["rocprofiler-sdk-tool"];
  const [header] = readFileSync(corpusFile("writer/transpose/out_kernel_trace.csv"), "utf8").split("\n");
  const lines = [header];
  for (const { dispatch_info: info, ...record } of records.kernel_dispatch) {
    const symbol = symbols[info.kernel_id];
    const cells = [
      ['"KERNEL_DISPATCH"', '"Agent 2"', info.queue_id.handle, record.stream_id.handle, record.thread_id],
      [info.dispatch_id, info.kernel_id, `"${symbol.formatted_kernel_name}"`, record.correlation_id.internal],
      [record.start_timestamp, record.end_timestamp, symbol.group_segment_size, info.private_segment_size],
      [symbol.arch_vgpr_count, symbol.accum_vgpr_count, symbol.sgpr_count],
      [info.workgroup_size, info.grid_size].flatMap(({ x, y, z }) => [x, y, z]),
    ];
    lines.push(cells.join());
  }
  return lines.join("\n");
}

/** The keys of a PyTorch trace that move on together. Of a time, the whole microseconds do. */
const MOVING_KEYS = [/(?<="ts": )\d+/g, /(?<="(?:correlation|id)": )\d+/g, /(?<="External id": )\d+/g];

/** For a trace whose events are the last array in it. */
export function growTrace(text: string, target: string, bytes: number): void {
  const start = text.indexOf("[", text.indexOf('"traceEvents"')) + 1;
  const end = text.lastIndexOf("]");
  const events = text.slice(start, end);
  // Twice the span, as the last events start within it but end later.
  const steps = MOVING_KEYS.map((key) => 2 * span(events.match(key)!.map(Number)));
  writeFileSync(target, text.slice(0, start));
  fill(target, bytes, (repeat) => {
    const move = (moved: string, key: RegExp, index: number) =>
      moved.replace(key, (number) => String(Number(number) + repeat * steps[index]!));
    return (repeat > 0 ? ", " : "") + MOVING_KEYS.reduce(move, events);
  });
  appendFileSync(target, text.slice(end));
}

const REPEATED_TABLES = [
  "event",
  "arg",
  "region",
  "sample",
  "kernel_dispatch",
  "memory_copy",
  "memory_allocate",
];

/** Repeats the calls with their arguments, and the work that they start. The counter values are dropped. */
export function growDatabase(source: string, target: string, bytes: number): void {
  writeFileSync(target, readFileSync(source));
  withDatabase(target, (database) => {
    const number = (sql: string) => Number(Object.values(database.get(sql)!)[0]);
    const uuid = database.get("SELECT value FROM rocpd_metadata WHERE tag = 'uuid'")!.value;
    const lastId = (table: string) => number(`SELECT max(id) FROM rocpd_${table}`);
    const time = number("SELECT fini - init FROM rocpd_info_process");
    const call = number("SELECT max(stack_id) FROM rocpd_event");
    const steps = { start: time, end: time, timestamp: time, stack_id: call, parent_stack_id: call };
    const inserts = REPEATED_TABLES.map((table) => {
      const own = { id: lastId(table), event_id: lastId("event"), dispatch_id: lastId("kernel_dispatch") };
      const moving = new Map(Object.entries({ ...steps, ...own }));
      const cells = database.all(`PRAGMA table_info(rocpd_${table}${uuid})`).map(({ name }) => {
        const step = moving.get(String(name));
        return step ? `IIF("${name}" = 0, 0, "${name}" + ?1 * ${step})` : `"${name}"`;
      });
      return `INSERT INTO rocpd_${table}${uuid} SELECT ${cells} FROM rocpd_${table} WHERE id <= ${own.id}`;
    });
    database.exec(`PRAGMA foreign_keys = OFF; BEGIN; DELETE FROM rocpd_pmc_event${uuid}`);
    let repeats = 0;
    while (number("PRAGMA page_count") * number("PRAGMA page_size") < bytes) {
      repeats++;
      for (const insert of inserts) database.run(insert, [repeats]);
    }
    database.exec(
      `UPDATE rocpd_info_process${uuid} SET fini = fini + ${repeats * time}, "end" = "end" + ${repeats * time}; COMMIT`,
    );
  });
}
