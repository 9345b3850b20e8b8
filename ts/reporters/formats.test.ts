import { spawnSync } from "node:child_process";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { check } from "../engine/check.js";
import { corpusPath, corpusTest, testNeeding } from "../testing/environment.js";
import { formatReport } from "./index.js";
import {
  AWKWARD_NAME,
  reportOn,
  reportSaying,
  result,
  run,
  SHOWN_NAME_PART,
  syntheticReport,
} from "./reports.testing.js";
import { reportJsonSchema } from "./schema.js";
import { formatResult } from "./text.js";

const STATUSES = ["passed", "failed", "warned", "not-applicable", "crashed"];
const ofEveryStatus = run(
  "out",
  ...STATUSES.map((status) => result(`a/${status}`, status, { summary: "why" })),
);
const mixed = reportOn([ofEveryStatus]);
const strict = reportOn([{ ...ofEveryStatus, strict: true }]);
const awkward = reportSaying(AWKWARD_NAME);

test("an unknown format is a usage error", async () => {
  await expect(formatReport(mixed, "htm")).rejects.toThrow('no report format "htm"; did you mean "html"?');
  await expect(formatReport(mixed, "constructor")).rejects.toThrow("use text, json, junit");
});

describe("JSON", () => {
  const ajv = new Ajv2020();
  const published = ajv.compile(reportJsonSchema());
  const closed = ajv.compile(reportJsonSchema({ allowsOtherKeys: false }));

  async function expectValid(report) {
    const data = JSON.parse(await formatReport(report, "json"));
    for (const isValid of [published, closed])
      expect(isValid(data), JSON.stringify(isValid.errors)).toBe(true);
  }

  // `npx vitest run ts/reporters/formats.test.ts -u` rewrites it.
  test("the published schema is current", async () => {
    await expect(`${JSON.stringify(reportJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
      "../../schemas/report.schema.json",
    );
  });

  test("the schema has every key of a report", async () => {
    const config = { accept: [{ rule: "stats/*", reason: "known" }] };
    const options = { overview: true, strict: true, config };
    await expectValid(await syntheticReport({ fault: "kernel-end-changed", longUptime: true }, options));
    await expectValid(
      await syntheticReport({ fault: "zero-timestamps", formats: ["rocpd", "perfetto"] }, options),
    );
    await expectValid(awkward);
  });

  corpusTest("and of a report on real output", async () => {
    const paths = ["rocprofv3/docs-2025-08", "rocprofv3/csc-lumi", "legacy/rocprof-v1-stencil"];
    await expectValid(
      await check(
        paths.map((path) => corpusPath(path)),
        { overview: true },
      ),
    );
  });

  test("the schema allows a new key, but no unknown status or version", () => {
    expect(published({ ...mixed, added: 1 })).toBe(true);
    expect(published({ ...mixed, schemaVersion: 2 })).toBe(false);
    expect(published(reportOn([run("a", result("a/b", "fine"))]))).toBe(false);
  });

  test("a name comes back exactly, and does nothing in a log", async () => {
    const text = await formatReport(awkward, "json");
    expect(JSON.parse(text)).toEqual(awkward);
    expect(text).not.toMatch(/^\s*::|##\[|(?!\n)\p{Cc}/mu);
  });
});

describe("JUnit", () => {
  const xmlTest = testNeeding(spawnSync("xmllint", ["--version"]).status === 0, "xmllint");

  /** Validates the report, and gives a function that evaluates XPath on it. */
  async function parsed(report) {
    const input = await formatReport(report, "junit");
    const xmllint = (...args) => spawnSync("xmllint", ["--nonet", ...args, "-"], { input, encoding: "utf8" });
    expect(xmllint("--noout", "--schema", "ts/reporters/junit.xsd")).toMatchObject({ status: 0 });
    return (path) => xmllint("--xpath", `string(${path})`).stdout.replace(/\n$/, "");
  }

  xmlTest("each status has its element, and the totals count them", async () => {
    const at = await parsed(mixed);
    const elements = STATUSES.map((status) => at(`name(//testcase[@name="a/${status}"]/*)`));
    expect(elements).toEqual(["", "failure", "system-out", "skipped", "error"]);
    expect(at("concat(/*/@tests, /*/@failures, /*/@errors, //testsuite/@skipped)")).toBe("5111");
    expect(at("//failure")).toBe(formatResult(ofEveryStatus.results[1]));
  });

  xmlTest("whatever fails the check fails a test", async () => {
    expect((await parsed(strict))("/*/@failures")).toBe("2");
    const good = [run("a", result("a/b", "passed"))];
    const ofJob = await parsed(reportOn(good, { ok: false, results: [result("expect/ranks", "failed")] }));
    expect(ofJob("//failure/../@classname")).toBe("job");
    expect((await parsed(reportOn([], { ok: false })))("/*/@errors")).toBe("1");
  });

  xmlTest("a name stays text", async () => {
    const at = await parsed(reportSaying(`${AWKWARD_NAME}\0\uffff\ud800`));
    for (const path of [
      "//failure",
      "//failure/@message",
      "//skipped/@message",
      "//testsuite/@name",
      "//system-out",
    ]) {
      expect(at(path)).toContain(SHOWN_NAME_PART);
    }
  });
});

describe("GitHub", () => {
  /** The lines that a runner would obey, taken apart as it does. */
  async function commands(report) {
    const text = await formatReport(report, "github");
    expect(text).not.toContain("##[");
    return [...text.matchAll(/^\s*::(\S+) ?(.*?)::(.*)$/gm)].map(([, name, properties, message]) => ({
      name,
      ...Object.fromEntries(
        properties.split(",").map((pair) => pair.split(/=(.*)/, 2).map(decodeURIComponent)),
      ),
      message: decodeURIComponent(message),
    }));
  }

  test("each failure and warning is one annotation, at the line of its first finding", async () => {
    const message = formatResult(ofEveryStatus.results[1]);
    expect(await commands(mixed)).toMatchObject([
      { name: "error", file: "a.csv", line: "3", title: "a/failed", message },
      { name: "error", title: "a/crashed" },
      { name: "warning", title: "a/warned" },
    ]);
    expect((await commands(strict)).map(({ name }) => name)).toEqual(["error", "error", "error"]);
  });

  test("a name stays text", async () => {
    const all = await commands(reportSaying(`${AWKWARD_NAME},title=mine`));
    expect(all).toMatchObject([{ name: "error", title: "a/b", line: "1" }]);
    expect(all[0].file).toMatch(/%0A,title=mine$/);
    expect(all[0].message).toContain(SHOWN_NAME_PART);
  });
});

describe("Markdown", () => {
  /** The signs that a renderer acts on: those outside code blocks that have no backslash. */
  async function markupOf(report) {
    const text = await formatReport(report, "markdown");
    const prose = text.replace(/^(`{3,})text\n.*?\n {0,3}\1`*$/gms, "").replace(/\\./g, "");
    return prose.match(/[\n`*_[\]<>|~&#]|:\/\/|www\./g).join("");
  }

  test("has the verdict, each failure in the usual words, and why a rule was not checked", async () => {
    const text = await formatReport(mixed, "markdown");
    expect(text).toContain("NOT OK out: 1 file; 1 passed, 2 failed, 1 warned");
    expect(text).toContain(`\`\`\`text\n${formatResult(ofEveryStatus.results[1])}\n\`\`\``);
    expect(text).toContain("| a/not-applicable | why |");
  });

  test.each([AWKWARD_NAME, "```", "a\\|b\\", "[a](b) ![c](d) _e_ ~~f~~ https://example.org www.example.org"])(
    "%j stays text: the page has the markup that it has for a plain name",
    async (name) => expect(await markupOf(reportSaying(name))).toEqual(await markupOf(reportSaying("name"))),
  );

  test("stays under GitHub's limit, and says what it left out", async () => {
    const long = (index) => result(`a/r${index}`, "failed", { hint: "é".repeat(3000) });
    const runs = Array.from({ length: 1000 }, (_, index) => run(`rank${index}`, long(index)));
    const text = await formatReport(reportOn(runs), "markdown");
    expect(Buffer.byteLength(text)).toBeLessThan(2 ** 20);
    const shown = text.match(/^### /gm).length;
    expect(text).toContain(`no room here for ${1000 - shown} more results`);
    expect(text).toContain("And 950 more.");
  });
});

test.each([0, 1, 3])("the JSON of %s runs is written a run at a time, and is the same", async (runs) => {
  const report = reportOn(Array(runs).fill(run('a\n  "runs": [', result("a/b", "failed"))));
  expect(await formatReport(report, "json")).toBe(`${JSON.stringify(report, null, 2)}\n`);
});
