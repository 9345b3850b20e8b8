import { deflateSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { TextPool } from "../model/text-pool.js";
import {
  MAX_ANNOTATIONS,
  MAX_CELLS,
  MAX_ITEM_BYTES,
  MAX_JSON_VALUES,
  MAX_PROCESSES,
  MAX_SEQUENCES,
  MAX_TRACKS,
} from "../support/limits.js";
import { readOne } from "../testing/runs.js";

const [JSON_FILE, CSV_FILE, TRACE_FILE] = ["a_results.json", "a_hip_api_trace.csv", "a_results.pftrace"];
const PROCESS = '{"rocprofiler-sdk-tool":[{';
const HEADER =
  '"Domain","Function","Process_Id","Thread_Id","Correlation_Id","Start_Timestamp","End_Timestamp"';
const rowOf = (name: string) => `"HIP_RUNTIME_API","${name}",7,7,1,10,20\n`;

const varint = (value: number): number[] =>
  value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)];
const integer = (field: number, value: number) => [...varint(field * 8), ...varint(value)];
const nested = (field: number, bytes: number[]) => varint(field * 8 + 2).concat(varint(bytes.length), bytes);
const repeated = (count: number, bytesOf: (index: number) => number[]) =>
  Array.from({ length: count }, (_, index) => bytesOf(index)).flat();
const trace = (count: number, packetOf: (index: number) => number[]) =>
  Uint8Array.from(repeated(count, (index) => nested(1, packetOf(index))));
const INSTANT = nested(11, integer(9, 3));
const emptyPackets = (bytes: number) => nested(50, [...deflateSync(Buffer.alloc(bytes, "\n\0"))]);

test.each([
  [
    "a long string",
    JSON_FILE,
    () => `${PROCESS}"metadata":"${"x".repeat(MAX_ITEM_BYTES)}"}]}`,
    "longer than 32 MiB",
  ],
  [
    "a record of many values",
    JSON_FILE,
    () => `${PROCESS}"metadata":[${"0,".repeat(MAX_JSON_VALUES)}0]}]}`,
    "values in one",
  ],
  ["many processes", JSON_FILE, () => `${PROCESS}${"},{".repeat(MAX_PROCESSES)}}]}`, "processes in one file"],
  [
    "many domains",
    JSON_FILE,
    () => `${PROCESS}"summary":[${"{},".repeat(1000)}{}]}]}`,
    "domains in a summary",
  ],
  [
    "a gzip of blanks",
    `${JSON_FILE}.gz`,
    () => gzipSync(`${PROCESS}"x":${" ".repeat(2 ** 22)}`),
    "expands more than",
  ],
  ["a gzip of a gzip", `${CSV_FILE}.gz`, () => gzipSync(gzipSync(HEADER)), "gzipped twice"],
  ["a long header", CSV_FILE, () => `${HEADER},"${"x".repeat(2 ** 20)}"\n`, "the header is too long"],
  ["a wide row", CSV_FILE, () => `${HEADER}\n${",".repeat(MAX_CELLS)}\n`, "cells in one row"],
  ["a long title", CSV_FILE, () => `${"title\n".repeat(21)}${HEADER}\n`, "none of the first 21 lines"],
  ["many sequences", TRACE_FILE, () => trace(MAX_SEQUENCES + 1, (id) => integer(10, id)), "packet sequences"],
  [
    "many tracks",
    TRACE_FILE,
    () => trace(MAX_TRACKS + 1, (id) => nested(11, integer(11, id))),
    `${MAX_TRACKS} tracks`,
  ],
  [
    "many joined traces",
    TRACE_FILE,
    () => trace(MAX_PROCESSES + 1, () => [...nested(33, []), ...INSTANT]),
    "processes in one file",
  ],
  [
    "many annotations",
    TRACE_FILE,
    () =>
      trace(1, () =>
        nested(
          11,
          repeated(MAX_ANNOTATIONS + 1, () => nested(4, nested(10, [97]))),
        ),
      ),
    "annotations of one event",
  ],
  [
    "packets that each expand a little too much",
    TRACE_FILE,
    () => trace(4, () => emptyPackets(2 ** 19)),
    "expands more than",
  ],
  [
    "compressed packets in a gzip",
    `${TRACE_FILE}.gz`,
    () => gzipSync(trace(600, () => emptyPackets(2000))),
    "expands more than",
  ],
])("a file with %s is refused", async (_, name, content, cause) => {
  expect((await readOne(name, content())).problems).toEqual({
    damaged: { count: 1, examples: [{ message: expect.stringContaining(cause), place: expect.anything() }] },
  });
});

test("a file with more different names than a Map holds is refused", async () => {
  // Filling one takes half a minute and 2 GB.
  const full = vi.spyOn(TextPool.prototype, "codeOf").mockImplementation(() => {
    throw new RangeError("Map maximum size exceeded");
  });
  onTestFinished(() => full.mockRestore());
  const { problems } = await readOne(CSV_FILE, `${HEADER}\n${rowOf("f")}`);
  expect(problems.damaged?.examples[0].message).toMatch("different values in a column");
});

test("a header may have 20 lines above it and 10,000 columns, and a row 100 lines", async () => {
  const name = "x\n".repeat(99);
  const header = HEADER + Array.from({ length: 10_000 }, (_, index) => `,"column${index}"`).join("");
  const wide = await readOne(
    CSV_FILE,
    `${"title\n".repeat(20)}${header}\n${rowOf("f").trim()}${",".repeat(10_000)}\n`,
  );
  expect([wide.problems, wide.rows("hip_api").length, wide.unchecked.length]).toEqual([{}, 1, 200]);
  expect((await readOne(CSV_FILE, `${HEADER}\n${rowOf(name)}`)).rows("hip_api")).toMatchObject([{ name }]);
  expect((await readOne(CSV_FILE, `${HEADER}\n${rowOf(`${name}\n`)}`)).rows("hip_api")).toEqual([]);
});

// Joining each to the 99 rows below it would outlast the test's time limit many times over.
test("each of many short rows with quotes is one problem", async () => {
  const { problems } = await readOne(
    CSV_FILE,
    `${HEADER},"More"\n${rowOf("f").repeat(30_000)}`.concat(rowOf("f").replace("\n", ",1\n")),
  );
  expect(problems["bad-row"]?.count).toBe(30_000);
});

test("a summary may have more values than one record", async () => {
  const value = { count: 1, sum: 2, sqr: 4, min: 2, max: 2, mean: 2, stddev: 0, variance: 0 };
  const operations = Array.from({ length: MAX_JSON_VALUES / 10 }, (_, index) => ({
    key: `step ${index}`,
    value,
  }));
  const summary = JSON.stringify([{ stats: { operations, ...value }, domain: "MARKER_API" }]);
  const { profile } = await readOne(JSON_FILE, `${PROCESS}"summary":${summary}}]}`);
  const [rows] = profile.tables("statistic");
  expect(rows.length).toBe(operations.length);
  expect({ ...rows.record(7) }).toMatchObject({ name: "step 7", domain: "marker_api", total: 2n });
});
