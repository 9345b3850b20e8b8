import { execFile } from "node:child_process";
import fc from "fast-check";
import { expect } from "vitest";
import { scratchFolder, testNeeding } from "../testing/environment.js";
import { openSpec } from "./index.js";
import { splitCMakeList } from "./patterns/cmake.js";
import { OutputSearch } from "./patterns/search.js";
import { findProgram } from "./process/programs.js";

const JOBS = 16;
// Only a program that never ends gets the short limit, so a busy machine cannot change a verdict.
const [SHORT, LONG] = [0.3, 100];

const PROPERTIES = {
  pass: "PASS_REGULAR_EXPRESSION",
  fail: "FAIL_REGULAR_EXPRESSION",
  skip: "SKIP_REGULAR_EXPRESSION",
  willFail: "WILL_FAIL",
  timeout: "TIMEOUT",
  requiredFiles: "REQUIRED_FILES",
  dependsOn: "DEPENDS",
  disabled: "DISABLED",
};

const shell = (script) => ["/bin/sh", "-c", script];
const octal = (text) => [...Buffer.from(text)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`);
const printing = (text) => shell(`printf '${octal(text).join("")}'`);
const named = (prefix, cases) =>
  cases.map((given, index) => ({ name: `${prefix}${index}`, timeout: LONG, ...given }));

const ENDINGS = [
  "exit 0",
  "exit 1",
  "exit 139",
  "kill -KILL $$",
  "ulimit -c 0; kill -ABRT $$",
  "exec sleep 600",
];

/** Each pattern is unset, matches or, beside the two ordinary endings, does not match. */
function casesOf(ending: string) {
  const absent = /^exit [01]$/.test(ending) ? ["absent"] : [];
  const axes = {
    pass: [undefined, "out.err", ...absent],
    fail: [undefined, "absent;err", ...absent],
    skip: [undefined, "^out", ...absent],
    willFail: [false, true],
  };
  return Object.entries(axes).reduce(
    (cases, [key, values]) => cases.flatMap((given) => values.map((value) => ({ ...given, [key]: value }))),
    [
      {
        command: shell(`echo out; echo err >&2; ${ending}`),
        timeout: ending.includes("sleep") ? SHORT : LONG,
      },
    ],
  );
}

const matrix = named("matrix", ENDINGS.flatMap(casesOf));

const particular = named("particular", [
  { command: shell("true"), requiredFiles: "/absent" },
  { command: shell("true"), requiredFiles: "/absent", willFail: true },
  { command: ["/absent"] },
  { command: ["/absent"], willFail: true },
  { command: shell("true"), dependsOn: "particular0" },
  { command: shell("false"), disabled: true },
  { command: shell("echo a; echo b > /dev/stderr; echo c"), pass: "^a.b.c.$" },
  { command: shell("(sleep 0.2; echo late) &"), fail: "late" },
  { command: shell("sleep 4 &"), timeout: SHORT },
  { command: shell("false"), pass: "" },
]);

const CHOSEN = [
  ["a$", "a"],
  ["a\n$", "a"],
  ["^a\nb\n$", "a\r\r\nb\r\n"],
  ["a\rb\r.$", "a\rb\r"],
  ["^a\nb\n$", "a\0b"],
  ["^$", ""],
  ["^b", "a\nb"],
  ["\\d", "1"],
  ["\\d\\w", "dw"],
  ["a{2}", "aa"],
  ["a{2}", "a{2}"],
  ["[\\]]", "\\]"],
  ["[[:digit:]]", "1"],
  ["[a-c-e]", "d"],
  ["^..\n", "é"],
  ["x[;]y", "x;y"],
  ["x\\;y", "x"],
  ["(a)".repeat(9), "a".repeat(9)],
];
const join = (parts, maxLength, minLength = 0) =>
  fc.array(fc.constantFrom(...parts), { minLength, maxLength }).map((chosen) => chosen.join(""));
const generated = fc.sample(
  fc.tuple(
    join([..."aabb..*+?|()[]^$-\\;\n", "(a|b)", "[^a]", "[a-c]", "[]a]", ".*", "(b?)"], 5, 1),
    join([..."aaabbbc-]\\;\n\r", "\r\n"], 8),
  ),
  { seed: 6, numRuns: 120 },
);
// With an empty first alternative a pattern matches if, and only if, it compiles.
const dialect = named(
  "dialect",
  [...CHOSEN, ...generated]
    .flatMap(([pass, output]) =>
      [pass, `|${pass}`].map((pattern) => ({ pass: pattern, output, command: printing(output) })),
    )
    .filter(({ pass }) => splitCMakeList(pass).length > 0),
);

function ctestVerdicts(cases): Promise<Map<string, string>> {
  const literal = (value) => `[===[\n${value}]===]`;
  const lines = cases.map(({ name, command, ...given }) => {
    const properties = Object.keys(PROPERTIES).filter((key) => given[key] !== undefined);
    const values = properties.map((key) => `${PROPERTIES[key]} ${literal(given[key])}`).join(" ");
    return `add_test(${name} ${command.map(literal).join(" ")})\nset_tests_properties(${name} PROPERTIES ${values})`;
  });
  const cwd = scratchFolder({ "CTestTestfile.cmake": lines.join("\n") });
  return new Promise((resolve) => {
    execFile("ctest", ["-j", String(JOBS)], { cwd, maxBuffer: 2 ** 26 }, (_, stdout) => {
      const found = stdout.matchAll(
        /Test +#\d+: (\w+) \.+[ *]*(Passed|Failed|Skipped|Timeout|Not Run(?: \(Disabled\))?|\S+)/g,
      );
      const isPlain = (word) => /^(Passed|Failed|Skipped|Timeout|Not Run)/.test(word);
      resolve(new Map([...found].map(([, name, word]) => [name, isPlain(word) ? word : "Signal"])));
    });
  });
}

function inCTestWords({ status, cause }) {
  const special = {
    timeout: "Timeout",
    signal: "Signal",
    "not-run": "Not Run",
    "left-out": "Not Run (Disabled)",
  };
  return special[cause] ?? { passed: "Passed", failed: "Failed", skipped: "Skipped" }[status];
}

/** A pattern that we refuse must be one that never matches in CTest. */
function searchVerdict({ pass, output }) {
  const isFound = (pattern) => {
    let search: OutputSearch;
    try {
      search = new OutputSearch(pattern);
    } catch (error) {
      expect(error.message).toContain("is not a CMake regular expression");
      return false;
    }
    search.write(Buffer.from(output));
    search.end();
    return search.matchedAt !== undefined;
  };
  return splitCMakeList(pass).some(isFound) ? "Passed" : "Failed";
}

testNeeding(Boolean(findProgram("ctest", [])), "CTest")(
  "verdicts and patterns agree with CTest's",
  async () => {
    const commands = [...matrix, ...particular];
    const tests = commands.map((given) => ({ kind: "command", abortPattern: false, ...given }));
    const spec = await openSpec({ version: 1, tests }, { jobs: JOBS, outputDir: scratchFolder() });
    const [theirs, results] = await Promise.all([
      ctestVerdicts([...commands, ...dialect]),
      Promise.all(commands.map(({ name }) => spec.run(name))),
    ]);
    await spec.close();

    const compared = [
      ...commands.map((given, index) => ({ ...given, ours: inCTestWords(results[index]) })),
      ...dialect.map((given) => ({ ...given, ours: searchVerdict(given) })),
    ].map((given) => ({ ...given, ctest: theirs.get(given.name) }));
    expect(compared.filter(({ ours, ctest }) => ours !== ctest)).toEqual([]);
    expect(new Set(theirs.values()).size).toBe(7);
  },
);
