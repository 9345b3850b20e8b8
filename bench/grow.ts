// Large inputs of one format, made of the corpus's rows repeated later and later in time.
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { withDatabase } from "../fixtures/sqlite.js";

export function corpusFile(...parts: string[]): string {
  const corpus = process.env.ROCPROF_CHECK_CORPUS;
  if (!corpus) throw new Error("this input needs ROCPROF_CHECK_CORPUS");
  return join(corpus, ...parts);
}

export function unpacked(path: string): Buffer {
  return gunzipSync(readFileSync(path));
}

function span(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b)) + 1;
}

/** The columns that move on together from one repeat to the next. */
const MOVING_COLUMNS = [["Dispatch_Id"], ["Correlation_Id"], ["Start_Timestamp", "End_Timestamp"]];

/** For a file of rocprofv3 with no quote or line break in a name. */
export function growCsv(source: string, target: string, bytes: number): void {
  const lines = readFileSync(source, "utf8").trimEnd().split("\n");
  const [header, ...rows] = lines.map((line) => line.match(/"[^"]*"|[^,]+/g)!);
  const steps = new Map<number, number>();
  for (const names of MOVING_COLUMNS) {
    const columns = names.map((name) => header!.indexOf(`"${name}"`));
    const step = span(columns.flatMap((column) => rows.map((row) => Number(row[column]))));
    for (const column of columns) steps.set(column, step);
  }
  writeFileSync(target, `${header}\n`);
  for (let repeat = 0; statSync(target).size < bytes; repeat++) {
    const moved = (cell: string, column: number) =>
      steps.has(column) ? Number(cell) + repeat * steps.get(column)! : cell;
    appendFileSync(target, rows.map((row) => `${row.map(moved)}\n`).join(""));
  }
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
