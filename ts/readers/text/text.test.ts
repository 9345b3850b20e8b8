import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generateRun, workloadOf } from "../../../fixtures/index.js";
import { complaints, findingsOf } from "../../../fixtures/verdict.js";
import { SUMMARY_UNITS, summaryText } from "../../../fixtures/writers/summary.js";
import { check } from "../../index.js";
import { scratchFolder } from "../../testing/environment.js";
import { readOne } from "../../testing/runs.js";

const problemsOf = ({ problems }) =>
  Object.values(problems).flatMap(({ examples }) =>
    examples.map(({ message, place }) => `${place.line}: ${message}`),
  );

describe("the text summary", () => {
  function checked(change = (text: string) => text, options = {}, unit = "nsec", name = "out_summary.txt") {
    const { folder } = generateRun(scratchFolder(), { formats: ["json"], ...options });
    writeFileSync(join(folder, name), change(summaryText(workloadOf(options), unit)));
    return check(folder);
  }
  const examined = (report) =>
    report.runs[0].results.find(({ rule }) => rule === "stats/match-records").examined;

  test.each(Object.keys(SUMMARY_UNITS))("in %s agrees with the records", async (unit) => {
    const report = await checked(undefined, {}, unit);
    expect(complaints(report, "error", "warning")).toEqual([]);
    const rows = summaryText(workloadOf()).match(/\d \|\n/g).length;
    expect(examined(report) - examined(await checked(() => "", {}, unit, "other.txt"))).toBe(rows);
  });

  test.each([
    ["a name of the user's", (text) => text, "out_totals.txt"],
    [
      "Windows line ends and a byte-order mark",
      (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
      "out_summary.txt",
    ],
    ["the indent of the terminal", (text) => text.replace(/^(?=.)/gm, "    "), "out_summary.txt"],
  ])("is read with %s", async (_, change, name) => {
    const report = await checked(change, {}, "nsec", name);
    expect(complaints(report, "error", "warning")).toEqual([]);
    expect(examined(report)).toBe(examined(await checked()));
  });

  test.each(["a | b", "two\nlines", " padded ", ""])("may have the marker %j", async (message) => {
    const edit = ({ markers }) => Object.assign(markers.at(-1), { message });
    expect(complaints(await checked(undefined, { edit }), "error", "warning")).toEqual([]);
  });

  test("of marks alone has no percentages, and passes", async () => {
    const edit = ({ markers }) => markers.splice(1);
    expect(complaints(await checked(undefined, { domains: ["marker_api"], edit }), "error")).toEqual([]);
  });

  test.each(["json", "csv", "rocpd", "perfetto"])(
    "makes one row of equal names, beside %s",
    async (format) => {
      const edit = ({ markers, symbols }) => Object.assign(markers.at(-1), { message: symbols[0].formatted });
      const report = await checked(undefined, { edit, formats: [format] });
      expect(complaints(report, "error", "warning")).toEqual([]);
    },
  );

  test("has no rows for the kernels that a database made of counter records", async () => {
    const options = { formats: ["rocpd"], domains: ["hsa_api", "counter_collection"] };
    expect(complaints(await checked(undefined, options), "error")).toEqual([]);
  });

  test("that lacks a row of the table of all domains is an error", async () => {
    const report = await checked((text) => text.replace(/(ROCPROFV3 SUMMARY:.*)\| hipFree [^\n]*\n/s, "$1"));
    expect(complaints(report, "error")).toEqual([
      expect.stringContaining('"hipFree" has 2 records, but no row'),
    ]);
  });

  test("with a wrong count is an error at its line", async () => {
    const report = await checked((text) => text.replace(/(KERNEL_DISPATCH +\| +)2 /, "$13 "));
    expect(findingsOf(report, "error")).toContainEqual(
      expect.objectContaining({
        message: expect.stringContaining("calls is 3, but 2 by the records"),
        locations: expect.arrayContaining([expect.objectContaining({ line: 6 })]),
      }),
    );
  });

  test("with a wrong time in the table of all domains is an error", async () => {
    const report = await checked((text) =>
      text.replace(/(ROCPROFV3 SUMMARY:.*?hipLaunchKernel.*?\| +6 \|.*?\|.*?\|.*?\| +)\d+/s, "$11"),
    );
    expect(findingsOf(report, "error")).toMatchObject([
      { message: expect.stringMatching(/hipLaunchKernel.*min is 1, but/) },
    ]);
  });

  test.each([
    ["cut in a row", (text) => text.slice(0, -20), /truncated: the file ends in the middle of a row/],
    [
      "cut after a title",
      (text) => text.slice(0, text.lastIndexOf("SUMMARY:") + 9),
      /truncated: the file ends in this table/,
    ],
    ["a word for a number", (text) => text.replace(/ 2 \|/, " two |"), /^6: CALLS is "two", not a number/],
    ["an unknown unit", (text) => text.replace("DURATION (nsec)", "DURATION (days)"), /^4: malformed/],
  ])("%s is one problem with its line", async (_, change, message) => {
    const read = await readOne("out_summary.txt", change(summaryText(workloadOf())));
    expect(problemsOf(read)).toEqual([expect.stringMatching(message)]);
  });
});

describe("the collection-period log", () => {
  const LOG = "--\ndelay:10:20\nstart:21:22\nduration:23:40\nstop:41:9007199254740993\n";
  const read = (text: string) => readOne("out_collection_periods.log", text);

  test("gives each period from its start to its stop, exactly", async () => {
    expect((await read(LOG)).rows("collection_period")).toMatchObject([
      { delay_start: 10n, delay_end: 20n, start: 21n, end: 9007199254740993n },
    ]);
  });

  test("may end inside a period, as the program did", async () => {
    const log = await read(
      "--\r\ndelay:10:20\r\nstart:21:22\r\nduration:23:40\r\nstop:41:42\r\n--\r\ndelay:43:50\r\nstart:51:52\r\n",
    );
    expect(problemsOf(log)).toEqual([]);
    expect(log.rows("collection_period").map(({ start, end }) => [start, end])).toEqual([
      [21n, 42n],
      [51n, undefined],
    ]);
  });

  test("lets an expectation find a call that was traced outside a period", async () => {
    const [first, second] = workloadOf().hipCalls;
    const log = `--\ndelay:1:${first.end}\nstart:${second.start}:${second.start}\n`;
    const { folder } = generateRun(scratchFolder({ "out_collection_periods.log": log }), {
      formats: ["json"],
    });
    const report = await check(folder, {
      expect: { inside: { select: "hip_api", each: "window.start <= start" } },
    });
    expect(findingsOf(report, "error")).toMatchObject([
      { rule: "expect/inside", locations: [{ pointer: expect.stringMatching(/hip_api\/0$/) }] },
    ]);
  });

  test("may be empty, if the program ended in the first delay", async () => {
    const { folder } = generateRun(scratchFolder({ "out_collection_periods.log": "" }), {
      formats: ["json"],
    });
    expect(complaints(await check(folder), "error")).toEqual([]);
  });

  test.each([
    ["start:21:22", "start:22:21", "3: the start ends at 21, before it begins at 22"],
    ["start:21:22", "start:19:22", "3: the start begins at 19, before the step ahead of it ends at 20"],
    ["duration:", "start:", "4: the period has its start twice"],
    ["start:21:22", "start:soon", '3: "start:soon" is not'],
    [":9007199254740993\n", "", "5: truncated"],
  ])("with %s changed to %s has one problem", async (from, to, message) => {
    expect(problemsOf(await read(LOG.replace(from, to)))).toEqual([expect.stringContaining(message)]);
  });
});
