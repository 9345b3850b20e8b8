import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { withDatabase } from "../../fixtures/sqlite.js";
import { corpusPath, corpusTest, scratchFolder } from "../testing/environment.js";
import { type RocpdOptions, validateRocpd } from "./index.js";

const SCHEMA = `
  CREATE TABLE calls_a (name, start); INSERT INTO calls_a VALUES ('main', 9007199254740993), ('solve', 5);
  CREATE TABLE "calls_b; --" (name, start); INSERT INTO "calls_b; --" VALUES ('main', 1);
  CREATE VIEW calls AS SELECT * FROM calls_a`;

function setUp(tables: object[] | string) {
  const text = typeof tables === "string" ? tables : JSON.stringify({ required_tables: tables });
  const folder = scratchFolder({ "rules.json": text.replace(/"(\d{16})"/g, "$1") });
  const database = join(folder, "rocpd.db");
  withDatabase(database, (opened) => opened.exec(SCHEMA));
  const judge = (options: Partial<RocpdOptions> = {}, path = database) =>
    validateRocpd(path, { validationRules: [join(folder, "rules.json")], ...options });
  return { folder, database, judge };
}

const query = (sql: string, expected_result: unknown, comparison?: string) => ({
  query: sql,
  expected_result,
  comparison,
  description: "holds",
  error_message: "broken",
  requires_gpu: "a key of newer files",
});
const onCalls = (...validation_queries: object[]) => [
  { name: "calls", required_columns: ["name"], validation_queries },
];
const COUNT = "SELECT 7, COUNT(*) AS count FROM {table_name}";

test("a database that satisfies its rules is validated", async () => {
  const { judge, database } = setUp([
    ...onCalls(
      query(COUNT, 2),
      query(COUNT, 3, "not_equals"),
      query(COUNT, 1, "greater_than"),
      query(COUNT, 3, "less_than"),
      query(COUNT, 2, "greater_than_or_equal"),
      query(COUNT, 2, "less_than_or_equal"),
      query("SELECT name FROM calls ORDER BY start", "solve"),
      query("SELECT MAX(start) FROM calls", "9007199254740993"),
    ),
    {
      name_prefix: "calls_",
      required_columns: [],
      validation_queries: [query(`${COUNT} WHERE name = 'main'`, 1)],
    },
  ]);
  const { stdout, exitCode, failures } = await judge();
  expect([failures, exitCode, stdout.at(-1)]).toEqual([[], 0, `✅ ${database} validated`]);
  expect(stdout.filter((line) => line.includes("Validation query passed"))).toHaveLength(10);
});

test("each fault is reported, and the rest is still judged", async () => {
  const { judge, database } = setUp([
    { name: "absent", required_columns: [] },
    { name_prefix: "absent", required_columns: [] },
    { name: "calls", required_columns: ["name", "end"] },
    { name: "calls", required_columns: [], min_rows: 3 },
    ...onCalls(
      query("SELECT FROM", 1),
      query("SELECT MAX(start) FROM calls", "9007199254740992"),
      query("SELECT NULL", 0, "less_than_or_equal"),
      query("SELECT 1 WHERE 0", 0, "not_equals"),
      query("SELECT name FROM calls", "main"),
    ),
  ]);
  const { stdout, exitCode, failures } = await judge({ strict: true });
  expect([exitCode, stdout.at(-1)]).toEqual([65, `❌ Failure validating ${database}`]);
  expect(failures.map(({ message }) => message)).toEqual([
    "Required table 'absent' not found in database",
    "No tables found with prefix 'absent' in database",
    "Table 'calls' missing required columns: ['end']",
    "Table 'calls' has 2 rows, minimum required: 3",
    expect.stringMatching(/^Failed to execute validation query on 'calls': .*syntax error/),
    "broken (Table: 'calls'). Expected: equals 9007199254740992, Got: 9007199254740993",
    "broken (Table: 'calls'). Expected: less_than_or_equal 0, Got: None",
    "broken (Table: 'calls'). Expected: not_equals 0, Got: None",
    "broken (Table: 'calls'). Expected: equals main, Got: more than one row",
  ]);
});

test("double quotes hold text unless they name a column, as in Python", async () => {
  const where = `WHERE "name" IN ("main", "it's") AND length('"main"') = 6`;
  expect(await setUp(onCalls(query(`${COUNT} ${where}`, 1))).judge()).toMatchObject({ failures: [] });
});

test("a query is skipped only for the GPU that it is tagged with", async () => {
  const { judge } = setUp(
    onCalls(
      { ...query(COUNT, 0), requires: "mm_activity" },
      { ...query(COUNT, 1), gpu_category_to_skip: ["apu", "radeon"] },
    ),
  );
  const other = await judge({ missingMetrics: ["power"], gpuCategoryToSkip: ["instinct"] });
  expect([other.exitCode, other.failures.length, other.examined]).toEqual([65, 2, 3]);
  const own = await judge({ missingMetrics: ["mm_activity"], gpuCategoryToSkip: ["radeon"] });
  expect([own.exitCode, own.examined]).toEqual([0, 1]);
  expect(own.stdout).toContain("⏭️  Skipping 'holds' on 'calls' (requires 'mm_activity', not available)");
});

test("a query writes nothing, and one that runs away is stopped", async () => {
  const temporary = scratchFolder();
  const { judge, database, folder } = setUp(
    onCalls(
      query("-- a comment\nWITH n AS (SELECT 1) DELETE FROM calls_a", null),
      query(`VACUUM INTO '${join(temporary, "copy.db")}'`, null),
      query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT COUNT(*) FROM n", 1),
      query(COUNT, 2),
    ),
  );
  const before = readFileSync(database);
  vi.stubEnv("TMPDIR", temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { failures, stdout } = await judge({ timeout: 1 });
  expect(failures.map(({ message }) => /readonly|only SELECT|stopped after 1 s/.exec(message)?.[0])).toEqual([
    "readonly",
    "only SELECT",
    "stopped after 1 s",
  ]);
  expect(stdout.at(-4)).toContain("Validation query passed");
  expect([readFileSync(database), readdirSync(folder), readdirSync(temporary)]).toEqual([
    before,
    ["rocpd.db", "rules.json"],
    [],
  ]);
});

test.each([
  ["{", "truncated"],
  ["{}", "required_tables: it is missing"],
  [[], "No validation rules loaded"],
  [
    [{ name: "a", name_prefix: "a", required_columns: [] }],
    "required_tables[0]: must have either name or name_prefix",
  ],
  [onCalls(query(COUNT, 1, "above")), 'comparison: expected "equals"'],
])("the rule file %j exits with 1", async (tables, message) => {
  expect(await setUp(tables).judge()).toMatchObject({
    exitCode: 1,
    failures: [{ message: expect.stringContaining(message) }],
  });
});

test("a missing or cut database exits with 1", async () => {
  const { judge, database } = setUp(onCalls());
  expect(await judge({}, `${database}x`)).toMatchObject({
    exitCode: 1,
    failures: [{ message: expect.stringContaining("not found") }],
  });
  writeFileSync(database, readFileSync(database).subarray(0, 5000));
  expect(await judge()).toMatchObject({
    exitCode: 1,
    failures: [{ message: expect.stringContaining("truncated") }],
  });
});

corpusTest("the views of a real database can be queried", async () => {
  const folder = corpusPath("writer/transpose");
  const database = join(folder, readdirSync(folder).find((name) => name.endsWith(".db"))!);
  const views = ["kernels", "regions", "top_kernels", "memory_copies"];
  const { judge } = setUp(
    views.map((name) => ({
      name,
      required_columns: ["name"],
      validation_queries: [query(COUNT, 0, "greater_than")],
    })),
  );
  expect(await judge({}, database)).toMatchObject({ failures: [], examined: 8 });
});
