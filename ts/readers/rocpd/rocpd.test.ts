import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { generateRun, workloadOf } from "../../../fixtures/index.js";
import { withDatabase } from "../../../fixtures/sqlite.js";
import { changeFile } from "../../../fixtures/tamper/bytes.js";
import { complaints, findingsOf } from "../../../fixtures/verdict.js";
import { guidOf } from "../../../fixtures/writers/rocpd.js";
import { builtFile } from "../../assets.js";
import { check, inspect } from "../../index.js";
import { corpusPath, corpusTest, scratchFolder, testNeeding } from "../../testing/environment.js";
import { readOne } from "../../testing/runs.js";

const suffixOf = (pid: number) => `_${guidOf(pid).replaceAll("-", "_")}`;

/** A synthetic database, after some SQL in which `@region` stands for that table's full name. */
function database(sql = "", options = {}): string {
  const path = generateRun(scratchFolder(), { formats: ["rocpd"], ...options }).pathOf("results.db");
  withDatabase(path, (opened) => opened.exec(sql.replace(/@(\w+)/g, `rocpd_$1${suffixOf(4100)}`)));
  return path;
}

const errorsOf = async (path: string) => findingsOf(await check(path), "error");
const expectSilence = async (path: string) =>
  expect(complaints(await check(path), "error", "warning")).toEqual([]);

describe("a healthy database", () => {
  test("gives its records, with exact times", async () => {
    const { dispatches, markers } = workloadOf({ longUptime: true });
    const { rows } = await readOne("out_results.db", readFileSync(database("", { longUptime: true })));
    expect(rows("kernel_dispatch")).toMatchObject(
      dispatches.map(({ start, end, symbol }) => ({ start, end, name: symbol.formatted, agent_type: "GPU" })),
    );
    expect(new Set(rows("marker_api").map(({ name }) => name))).toEqual(
      new Set(markers.map(({ message }) => message)),
    );
    expect(rows("counter_value")).toHaveLength(18);
  });

  test("is read in a read-only folder, and nothing there changes", async () => {
    const path = database();
    const folder = dirname(path);
    const state = () => [readdirSync(folder), statSync(folder).mtimeMs, readFileSync(path).toString("hex")];
    const before = state();
    chmodSync(path, 0o444);
    chmodSync(folder, 0o555);
    const report = await check(folder).finally(() => chmodSync(folder, 0o755));
    expect(report.runs[0].results.find(({ rule }) => rule === "kernel/ids")).toMatchObject({
      status: "passed",
    });
    expect(state()).toEqual(before);
  });

  test("is read gzipped, and under any name that is given", async () => {
    const bytes = readFileSync(database());
    for (const [name, content] of Object.entries({ "a_results.db.gz": gzipSync(bytes), profile: bytes }))
      expect((await readOne(name, content)).rows("kernel_dispatch")).toHaveLength(6);
  });

  test("may be in write-ahead mode", async () => {
    await expectSilence(database("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL"));
  });

  test("may have been copied without its keys, in any order", async () => {
    const copies = ["event", "string", "info_thread"].map(
      (table) =>
        `CREATE TABLE copy AS SELECT * FROM @${table} ORDER BY id DESC; DROP TABLE @${table}; ALTER TABLE copy RENAME TO @${table};`,
    );
    const sql = `PRAGMA foreign_keys = OFF; PRAGMA legacy_alter_table = ON; ${copies.join("")}`;
    await expectSilence(dirname(database(sql, { formats: ["json", "rocpd"] })));
    const [error] = await errorsOf(database(`${sql} DELETE FROM @event WHERE id = 2`));
    expect(error.message).toMatch(/event_id is 2, which is the id of no row/);
  });

  testNeeding(process.platform === "linux", "Linux")(
    "is read in 4 GB of address space, as clusters allow",
    () => {
      const command = [process.execPath, builtFile("cli.cjs"), "check", database()];
      const { status, stderr } = spawnSync("sh", ["-c", 'ulimit -v 4000000 && exec "$@"', "sh", ...command]);
      expect([status, String(stderr)]).toEqual([0, ""]);
    },
  );

  test("may hold the tables of two processes, and a fault names its own", async () => {
    const [path, other] = [database(), database("", { pid: 4200 })];
    withDatabase(path, (merged) => {
      merged.run("ATTACH ? AS other", [other]);
      for (const { name, sql } of merged.all(
        "SELECT name, sql FROM other.sqlite_master WHERE type = 'table'",
      ))
        merged.exec(`${sql}; INSERT INTO main.${name} SELECT * FROM other.${name}`);
    });
    await expectSilence(path);
    expect((await inspect(path)).files[0].records.kernel_dispatch).toBe(12);
    const table = `rocpd_kernel_dispatch${suffixOf(4200)}`;
    withDatabase(path, (merged) => merged.exec(`UPDATE ${table} SET start = end + 1 WHERE id = 2`));
    expect((await errorsOf(path))[0].locations).toMatchObject([{ table, row: 2 }]);
  });

  test("of a later release passes, and inspect lists what is not checked", async () => {
    const path = database(
      `
      UPDATE @metadata SET value = '3.0.5' WHERE tag = 'schema_version';
      ALTER TABLE @kernel_dispatch ADD graph_exec_id INTEGER DEFAULT 0;
      CREATE TABLE @graph_launch (id INTEGER PRIMARY KEY); INSERT INTO @graph_launch VALUES (1);
      UPDATE @memory_allocate SET agent_id = 1 WHERE type = 'FREE';
      INSERT INTO @string (id, string) VALUES (900, 'KFD_PAGE_FAULT'), (901, 'OMPT');
      INSERT INTO @event (id, category_id, stack_id, parent_stack_id, correlation_id) VALUES (900, 900, 0, 0, 0), (901, 901, 901, 0, 0);
      INSERT INTO @info_pmc (id, name, component, block, is_constant, is_derived) VALUES (0x7000000000000000, 'KFD_PAGE_FAULT', 'rocm', 'KFD', 0, 0);
      INSERT INTO @region (tid, start, end, name_id, event_id) SELECT 4100, init + 5, init + 9, id, id FROM (SELECT init FROM @info_process), @event WHERE id >= 900;
      INSERT INTO @pmc_event (event_id, pmc_id, value) VALUES (900, 0x7000000000000000, 4096);
      ALTER TABLE @pmc_event ADD sample_id INTEGER;
      INSERT INTO @sample (id, track_id, timestamp, event_id) SELECT 902, 1, 7, event_id FROM @kernel_dispatch WHERE id = 1;
      INSERT INTO @pmc_event (event_id, pmc_id, value, sample_id) SELECT event_id, pmc_id, 9, 902 FROM @pmc_event WHERE id = 1;
    `,
      { formats: ["json", "rocpd"] },
    );
    await expectSilence(dirname(path));
    expect((await inspect(path)).files[0].notChecked.sort()).toEqual([
      "counter values of kind KFD_PAGE_FAULT",
      "regions of kind KFD_PAGE_FAULT",
      "regions of kind OMPT",
      "rocpd_kernel_dispatch: column graph_exec_id",
      "samples of kind KERNEL_DISPATCH",
      "streamed counter values",
      "table rocpd_graph_launch",
    ]);
  });

  test("may list its counters under a GPU of another architecture than the one that ran", async () => {
    await expectSilence(database("UPDATE @info_agent SET name = 'gfx1036' WHERE id = 1"));
  });

  test("may hold replay passes, but their sum under one pass is an error", async () => {
    const options = { fault: "replayed-dispatch", formats: ["json", "rocpd"] };
    await expectSilence(dirname(database("", options)));
    const untagged = "UPDATE @pmc_event SET extdata = '{}'";
    expect((await errorsOf(dirname(database(untagged, options))))[0].message).toMatch(
      /512 in JSON, 1536 in rocpd/,
    );
  });

  test("may have counter ids of 64 bits", async () => {
    const shifted = (column: string) => `${column} = ${column} - 0x7000000000000000`;
    const path = database(
      `UPDATE @info_pmc SET ${shifted("id")}; UPDATE @pmc_event SET ${shifted("pmc_id")}`,
    );
    await expectSilence(path);
    const { rows } = await readOne("out_results.db", readFileSync(path));
    expect(new Set(rows("counter_value").map(({ counter }) => counter)).size).toBe(3);
  });

  test("may hold bytes that are not UTF-8", async () => {
    const garbage = "CAST(X'41FFFE42' AS TEXT)";
    const sql = `UPDATE @arg SET value = ${garbage}; UPDATE @event SET extdata = '{"message":"' || ${garbage} || '"}' WHERE extdata <> '{}'`;
    expect(await errorsOf(database(sql))).toEqual([]);
  });

  test("of a schema that is not known is a warning beside another run, and no verdict alone", async () => {
    const path = database("UPDATE @metadata SET value = '4' WHERE tag = 'schema_version'");
    await expect(check(path)).rejects.toThrow(/^nothing was checked/);
    const report = await check([path, generateRun(scratchFolder(), { formats: ["csv"] }).folder]);
    expect(complaints(report, "error", "warning")).toEqual([
      expect.stringMatching(/schema is "4", and only schema 3/),
    ]);
  });

  test("never gives its environment away", async () => {
    const path = database(`UPDATE @info_process SET environment = '{"TOKEN":"hunter2"', extdata = 'no JSON'`);
    const { profile } = await readOne("out_results.db", readFileSync(path), ["api_argument"]);
    const records = profile.sources[0].tables.flatMap((table) =>
      Array.from({ length: table.length }, (_, row) => Object.values({ ...table.record(row) })),
    );
    const report = await check(path);
    expect(report.ok).toBe(false);
    expect(JSON.stringify([report, await inspect(path), records.join()])).not.toMatch(/hunter2/);
  });
});

describe("a database that cannot be read is one error", () => {
  async function expectOneError(path: string, message: RegExp) {
    const errors = await errorsOf(dirname(path));
    expect(errors).toMatchObject([{ rule: "structure/readable", locations: [{ file: path }] }]);
    expect(errors[0].message).toMatch(message);
  }

  test.each([
    ["empty", () => Buffer.alloc(0), /truncated/],
    ["cut in its header", (bytes) => bytes.subarray(0, 40), /truncated: the database ends in its header/],
    ["cut in its first page", (bytes) => bytes.subarray(0, 2000), /truncated: the database has 2000 of/],
    [
      "cut at a page",
      (bytes) => bytes.subarray(0, -4096),
      /truncated: the database has \d+ of its \d+ bytes/,
    ],
    ["overwritten at its start", (bytes) => bytes.fill(0x41, 0, 16), /malformed/],
    ["overwritten in its schema", (bytes) => bytes.fill(0xff, 100, 4096), /malformed database/],
    ["overwritten in a table", (bytes) => bytes.fill(0xff, bytes.length - 4096), /malformed database/],
  ])("if it is %s", async (_, damage, message) => {
    const path = database();
    changeFile(path, damage);
    await expectOneError(path, message);
  });

  test("and the run's other files are still checked", async () => {
    const path = database("", { formats: ["rocpd", "json", "csv"] });
    changeFile(path, (bytes) => bytes.subarray(0, 9000));
    await expectOneError(path, /truncated/);
    expect((await check(dirname(path), { rules: "cross/records" })).runs[0].results).toContainEqual(
      expect.objectContaining({ rule: "cross/records", status: "passed" }),
    );
  });

  test("if its writer left a journal behind", async () => {
    const path = database();
    writeFileSync(`${path}-journal`, Buffer.from("d9d505f920a163d7", "hex"));
    await expectOneError(path, /locked or unfinished: out_results.db-journal/);
  });

  const python = process.env.ROCPROF_CHECK_PYTHON;
  testNeeding(Boolean(python) && existsSync("/proc/locks"), "Linux and ROCPROF_CHECK_PYTHON")(
    "if a native SQLite has it locked, and no longer once that has ended",
    async () => {
      const path = database();
      const script =
        "import sqlite3,sys; c=sqlite3.connect(sys.argv[1]); c.execute('BEGIN EXCLUSIVE'); print(flush=True); input()";
      const writer = spawn(python!, ["-c", script, path]);
      onTestFinished(() => void writer.kill());
      await once(writer.stdout, "data");
      await expectOneError(path, /locked: another process is writing/);
      writer.stdin.end("\n");
      await once(writer, "exit");
      await expectSilence(path);
    },
  );
});

describe("an intact database of another program", () => {
  test.each([
    ["rocprof v1", "CREATE TABLE A (Index_ INTEGER, KernelName TEXT)"],
    ["the older RPD format", "CREATE TABLE rocpd_string (id, string); CREATE TABLE rocpd_api (id)"],
  ])("such as %s is named as not read", async (_, sql) => {
    const { folder } = generateRun(scratchFolder(), { formats: ["json"] });
    const path = join(folder, "results.db");
    withDatabase(path, (opened) => opened.exec(sql));
    expect(await check(folder)).toMatchObject({
      ok: true,
      runs: [{ files: [join(folder, "out_results.json")] }],
    });
    await expect(check(path)).rejects.toThrow(/not read: .*(rocprof v1|RPD)/);
  });
});

describe("a database on its own gets the rules that its records allow", () => {
  test.each([
    ["time/ordered", "UPDATE @kernel_dispatch SET end = start - 1 WHERE id = 2", "kernel_dispatch"],
    ["kernel/symbol-resolves", "UPDATE @kernel_dispatch SET kernel_id = 99 WHERE id = 2", "kernel_dispatch"],
    ["agents/references", "UPDATE @kernel_dispatch SET agent_id = 0 WHERE id = 2", "kernel_dispatch"],
    ["agents/references", "UPDATE @memory_copy SET dst_agent_id = 77 WHERE id = 2", "memory_copy"],
    ["counters/references", "UPDATE @pmc_event SET pmc_id = 99999 WHERE id = 2", "pmc_event"],
    ["structure/record-fields", "UPDATE @memory_copy SET size = 'many' WHERE id = 2", "memory_copy"],
    ["structure/record-fields", "UPDATE @kernel_dispatch SET start = NULL WHERE id = 2", "kernel_dispatch"],
    [
      "structure/record-fields",
      "UPDATE @kernel_dispatch SET event_id = NULL WHERE id = 2",
      "kernel_dispatch",
    ],
    ["structure/sections", "ALTER TABLE @string RENAME COLUMN id TO number", "string"],
    ["structure/sections", "DROP TABLE @memory_copy", "memory_copy"],
  ])("%s fails after %s", async (id, sql, table) => {
    const errors = (await errorsOf(database(sql))).filter(({ rule }) => rule === id);
    expect(errors[0]?.locations[0]).toMatchObject({
      table: `rocpd_${table}`,
      ...(/WHERE/.test(sql) && { row: 2 }),
    });
  });
});

corpusTest("the real writer's databases pass alone, with the records of their JSON", async () => {
  for (const name of ["transpose", "long-uptime"]) {
    const [stored, json] = ["db", "json"].map((ending) =>
      corpusPath("writer", name, `out_results.${ending}`),
    );
    await expectSilence(stored);
    const [first, second] = (await inspect([stored, json])).files;
    expect(first.records).toEqual(second.records);
    expect([first.notChecked, second.notChecked]).toEqual([[], []]);
  }
});
