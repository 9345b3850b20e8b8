import { join } from "node:path";
import { expect, test } from "vitest";
import { generateRun } from "../../../fixtures/index.js";
import { ROCPD_SUMMARY } from "../../../fixtures/other-tools.js";
import { check } from "../../engine/check.js";
import { scratchFolder } from "../../testing/environment.js";
import { failures, readOne } from "../../testing/runs.js";

test("every table is read, with names that hold spaces and numbers", async () => {
  const { rows } = await readOne("printed.log", ROCPD_SUMMARY);
  expect(rows("statistic")).toHaveLength(6);
  expect(rows("statistic").slice(0, 2)).toMatchObject([
    { name: "scale(float*, int)", calls: 3n, total: 3000n, min: 900n, stddev: 100 },
    { name: "fill 2", calls: 1n, percentage: 25 },
  ]);
});

test.each([
  ["as it is printed", ROCPD_SUMMARY],
  [
    "with a byte-order mark and CRLF",
    `\ufeff${ROCPD_SUMMARY.replace(/^.*?(?=KERNELS)/s, "").replaceAll("\n", "\r\n")}`,
  ],
  ["copied from a web page", ROCPD_SUMMARY.replaceAll(" ", "\u00a0")],
  ["with colour codes", ROCPD_SUMMARY.replace(/.+/g, "\x1b[1m$&\x1b[0m")],
  ["with tabs and empty rows", ROCPD_SUMMARY.replace(/ {2,}/g, "\t").replaceAll("\n", "\n\n")],
])("it passes %s, and joins the run of its folder", async (_, text) => {
  const folder = scratchFolder({ "summary.txt": text });
  expect((await check(folder, { strict: true })).ok).toBe(true);
  generateRun(folder, { formats: ["csv"], kernels: 2 });
  const { ok, runs } = await check(folder, { strict: true });
  expect([ok, runs.length, runs[0].files.at(-1)]).toEqual([true, 1, join(folder, "summary.txt")]);
});

test.each([
  ["stats/row-consistent", 7, (text) => text.replace("   3  ", "   4  ")],
  ["stats/match-records", 7, (text) => text.replace("75.000000", "85.000000")],
  ["structure/csv-shape", 7, (text) => text.replace("  900  ", "  9x0  ")],
  ["structure/readable", 8, (text) => text.slice(0, text.indexOf("25.000000"))],
])("%s finds a fault on line %d", async (rule, line, edit) => {
  expect(await failures(scratchFolder({ "summary.txt": edit(ROCPD_SUMMARY) }))).toMatchObject([
    { rule, findings: [{ locations: [{ line }] }] },
  ]);
});
