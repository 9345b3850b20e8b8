import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toInt } from "../../model/int.js";
import { storedColumn, Table } from "../../model/table.js";
import { readOne } from "../../testing/runs.js";
import { trickle } from "../../testing/trickle.js";
import { findHeader } from "./header.js";
import { RowScanner } from "./rows.js";
import { CounterSink, TableSink } from "./sinks.js";

const seeded = { seed: 13, numRuns: 300 };
const name = fc.string({ unit: fc.constantFrom(...'ab ,;"\\\né<'), minLength: 1, maxLength: 10 });
const decimal = fc
  .tuple(fc.double({ min: -1e18, max: 1e18, noNaN: true }), fc.boolean())
  .map(([value, fixed]) => (fixed ? value.toFixed(6) : value.toExponential(8)));
const rows = fc.array(fc.tuple(fc.bigInt(0n, 2n ** 64n), name, decimal, fc.bigInt(0n, 9999n)), {
  maxLength: 8,
});

async function scan(content: string, size: number) {
  const header = findHeader(Buffer.from(content), 0, (names) => Number(names.length === 4))!;
  const { window, reading } = await trickle(content, header.end + size);
  const sink = new TableSink("counter_value", ["start", "name", "value", "thread"]);
  await new RowScanner(window, header, sink, reading).scanAll();
  const [table] = sink.finish();
  const read = Array.from({ length: table.length }, (_, row) =>
    (["start", "name", "value", "thread"] as const).map((column) => storedColumn(table, column)?.get(row)),
  );
  return { read, problems: reading.problems.kinds };
}

const typed = ([start, text, value, thread]: readonly unknown[]) => [
  toInt(BigInt(start as string)),
  text,
  Number(value),
  Number(thread),
];

test("escaped CSV gives the cells that a library parser gives, wherever the window's edge falls", async () => {
  await fc.assert(
    fc.asyncProperty(
      rows,
      fc.constantFrom(",", ";", "\t"),
      fc.constantFrom("\n", "\r\n"),
      fc.nat(30),
      async (given, separator, newline, size) => {
        const lines = given.map((row) => row.with(1, `"${row[1].replaceAll('"', '""')}"`).join(separator));
        const content = [["a", "b", "c", "d"].join(separator), ...lines, ""].join(newline);
        const { read, problems } = await scan(content, size);
        expect(read).toEqual(
          parse(content, { delimiter: separator, from_line: 2, record_delimiter: newline }).map(typed),
        );
        expect(problems["bad-row"]).toBeUndefined();
      },
    ),
    seeded,
  );
});

test("names that repeat, or nearly, give what a library parser gives", async () => {
  const near = fc.constantFrom(
    '"kernel<1>"',
    '"kernel<2>"',
    '"kernel<1>2"',
    '"kernel<1>"""',
    '""',
    "kernel<1>",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(near, { minLength: 20, maxLength: 60 }), fc.nat(300), async (names, size) => {
      const content = ["a,b,c,d", ...names.map((text, row) => `${row},${text},1,2`), ""].join("\n");
      expect((await scan(content, size)).read).toEqual(parse(content, { from_line: 2 }).map(typed));
    }),
    { ...seeded, numRuns: 50 },
  );
});

test("names as the profiler writes them, unescaped, are recovered", async () => {
  await fc.assert(
    fc.asyncProperty(rows, fc.nat(30), async (given, size) => {
      // A first line that has all its cells is a row of its own, whose blanks are then reported.
      fc.pre(!given.some((row) => /" *,.*,.*\n/.test(row[1])));
      const content = [
        '"a","b","c","d"',
        ...given.map((row) => row.with(1, `"${row[1]}"`).join(",")),
        "",
      ].join("\n");
      const { read, problems } = await scan(content, size);
      expect(read).toEqual(given.map(typed));
      expect(problems["unescaped-quote"]?.count ?? 0).toBe(
        given.filter((row) => row[1].includes('"')).length,
      );
    }),
    seeded,
  );
});

const HEADER =
  '"Domain","Function","Process_Id","Thread_Id","Correlation_Id","Start_Timestamp","End_Timestamp"';
const ROWS = [
  '"HIP_RUNTIME_API","hipMalloc",7,7,1,9007199254740993,9007199254740999',
  '"HIP_RUNTIME_API","hipFree",7,8,2,9007199254741000,9007199254741001',
];
const CLEAN = `${[HEADER, ...ROWS].join("\n")}\n`;
const read = (content: string | Uint8Array) => readOne("out_hip_api_trace.csv", content);

describe("a file as a spreadsheet or an editor saves it gives the same records", () => {
  test.each(
    Object.entries({
      "a byte-order mark": `\ufeff${CLEAN}`,
      CRLF: CLEAN.replaceAll("\n", "\r\n"),
      "CR alone": CLEAN.replaceAll("\n", "\r"),
      semicolons: CLEAN.replaceAll(",", ";"),
      "tabs and no quotes": CLEAN.replaceAll(",", "\t").replaceAll('"', ""),
      "every cell quoted": CLEAN.replace(/,(\d+)/g, ',"$1"'),
      "spaces after commas": CLEAN.replaceAll(",", ", "),
      "an upper-case header": CLEAN.replace(HEADER, HEADER.toUpperCase()),
      "empty rows": CLEAN.replaceAll("\n", "\n\n,,,,,,\n"),
      "a title row": `HIP calls,,,,,,\n\n${CLEAN}`,
      "an empty last column": CLEAN.replaceAll("\n", ",\n"),
      "no last line break": CLEAN.trimEnd(),
    }),
  )("%s", async (_, content) => {
    const [variant, clean] = [await read(content), await read(CLEAN)];
    expect(variant.problems).toEqual({});
    expect(variant.rows("hip_api")).toEqual(clean.rows("hip_api"));
    expect(variant.rows("hip_api")[0].start).toBe(9007199254740993n);
  });
});

test("a name of several lines is recovered from the first column too", async () => {
  const names = ["two\nlines", "ends\n", "a\nb\nc", "plain"];
  const header = '"Name","Calls","TotalDurationNs","AverageNs","Percentage","MinNs","MaxNs","StdDev"\n';
  const lines = names.map((name) => `"${name}",1,5,5.000000,25.00,5,5,0.00000000e+00\n`);
  const { rows, problems } = await readOne("a_marker_api_stats.csv", header + lines.join(""));
  expect([problems, rows("statistic").map(({ name }) => name)]).toEqual([{}, names]);
});

describe("what cannot be read is named, with its line", () => {
  test.each([
    [
      "a rounded timestamp",
      CLEAN.replace("9007199254741000", "9.0072E+15"),
      "bad-time",
      /Start_Timestamp \(column 6\).*lost precision/,
      3,
    ],
    [
      "a word for a number",
      CLEAN.replace(",7,8,", ",7,x,"),
      "bad-row",
      /Thread_Id \(column 4\) is "x", not an integer/,
      3,
    ],
    ["a short row", CLEAN.replace(",7,7,", ",7,"), "bad-row", /6 cells.*7 names/, 2],
    ["a long row", CLEAN.replace(",7,7,", ",7,7,7,"), "bad-row", /8 cells.*7 names/, 2],
    ["two files joined", CLEAN + CLEAN, "bad-row", /header stands here again/, 4],
    ["a missing column", CLEAN.replace("Thread_Id", "Thread"), "bad-row", /lacks thread_id/, 1],
    ["a cut inside a name", CLEAN.slice(0, -50), "damaged", /truncated/, 3],
    ["a cut inside the last number", CLEAN.slice(0, -3), "damaged", /truncated/, 3],
    ["a cut inside the header", CLEAN.slice(0, 30), "damaged", /truncated/, 1],
  ] as const)("%s", async (_, content, kind, message, line) => {
    expect((await read(content)).problems).toEqual({
      [kind]: { count: 1, examples: [{ message: expect.stringMatching(message), place: { line } }] },
    });
  });

  test("UTF-16", async () => {
    const { problems } = await read(Buffer.from(`\ufeff${CLEAN}`, "utf16le"));
    expect(problems.damaged?.examples[0].message).toMatch("save it as UTF-8");
  });
});

test("counter rows that repeat the leading cells above give what a library parser gives", async () => {
  const columns = ["dispatch_id", "name", "thread", "counter", "value", "start"] as const;
  const id = fc.constantFrom("1", "12", "9007199254740993");
  const row = fc.tuple(id, fc.constantFrom('"k"', '"k""2"'), id, fc.constantFrom("A", "B", "C"), id, id);
  // Each row keeps the first few cells of the one above.
  const steps = fc.array(fc.tuple(row, fc.nat(5)), { minLength: 1, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(steps, fc.nat(400), async (given, size) => {
      let above = given[0][0];
      const lines = given.map(([cells, kept]) => {
        above = [...above.slice(0, kept), ...cells.slice(kept)];
        return above.join();
      });
      const content = [columns.join(), ...lines, ""].join("\n");
      const header = findHeader(Buffer.from(content), 0, (names) => Number(names.length === 6))!;
      const { window, reading } = await trickle(content, header.end + size);
      const sink = new CounterSink(columns);
      await new RowScanner(window, header, sink, reading).scanAll();
      const [records, values] = sink.finish();
      const table = new Table(values, undefined, new Table(records, undefined, undefined));
      const read = lines.map((_, index) => columns.map((column) => String(table.cell(column, index))));
      const parsed = parse(content, { from_line: 2 }).map((cells) => cells.with(4, String(Number(cells[4]))));
      expect(read).toEqual(parsed);
    }),
    seeded,
  );
});
