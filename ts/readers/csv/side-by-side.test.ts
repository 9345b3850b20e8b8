import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openColumn } from "../../model/column.js";
import { scratchFolder } from "../../testing/environment.js";
import { withWindow } from "../byte-window.js";
import { Reading } from "../reader.js";
import { findHeader } from "./header.js";
import { RowScanner } from "./rows.js";
import { scanSideBySide } from "./side-by-side.js";
import { sinkOf } from "./sinks.js";

const COLUMNS = ["dispatch_id", "kernel_id", "name", "counter", "value", "start"] as const;
const ROWS = 3000;

const plain = (row: number) => {
  const [dispatch, kernel] = [Math.floor(row / 3), Math.floor(row / 3) % (2 + (row >> 9))];
  return `${dispatch},${kernel},"k<${kernel}, é>","C${row % 3}",${row / 4},${2n ** 53n - 700n + BigInt(dispatch)}`;
};

async function scan(path: string, domain, threads: number) {
  let progress = 0;
  const reading = new Reading({ path, name: path }, { domains: [] }, (bytes) => (progress += bytes));
  const bytes = readFileSync(path);
  const header = findHeader(bytes, 0, (names) => Number(names.length === COLUMNS.length));
  const sink = sinkOf(domain, COLUMNS);
  let appended = 0;
  const append = sink.append.bind(sink);
  sink.append = (...given) => append(...given, appended++);
  const error = await (threads > 1
    ? scanSideBySide(header, sink, reading, { bytes: bytes.length, threads, reported: 0 })
    : withWindow(reading, (window) => new RowScanner(window, header, sink, reading).scanAll())
  ).catch((thrown) => [thrown.message, thrown.place]);
  const tables = sink.finish().map(({ columns, positions, parent, length, complete }) => {
    const cells = [...Object.values(columns), positions, parent?.rows].map((data) => {
      const column = data && openColumn(data, length);
      return Array.from({ length }, (_, row) => column?.get(row)).join();
    });
    return { cells, complete };
  });
  return { appended, result: { tables, error, progress, problems: reading.problems.kinds } };
}

test.each([
  ["clean rows", "kernel_dispatch", plain, 2],
  ["counters", "counter_collection", plain, 2],
  ["empty rows and CRLF", "counter_collection", (row) => `${plain(row)}\r${row % 7 ? "" : "\n"}`, 2],
  ["a bad row in the middle", "counter_collection", (row) => (row === 1700 ? "1,2" : plain(row)), 1],
  ["a cut at the end", "kernel_dispatch", (row) => (row === ROWS ? '1,2,"k' : plain(row)), 1],
  ["names of two lines", "kernel_dispatch", (row) => plain(row).replace("é", row % 5 ? "" : "\n"), 2],
])("threads that share a file with %s give what one scan gives", async (_, domain, rowAt, appended) => {
  const lines = [
    COLUMNS.map((name) => `"${name}"`).join(),
    ...Array.from({ length: ROWS + 1 }, (_, row) => rowAt(row)),
  ];
  const path = join(scratchFolder({ "a.csv": lines.join("\n") }), "a.csv");
  expect(await scan(path, domain, 3)).toEqual({ ...(await scan(path, domain, 1)), appended });
});
