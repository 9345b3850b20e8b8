import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withDatabase } from "../../../../fixtures/sqlite.js";
import { corpusPath, corpusTest, scratchFolder } from "../../../testing/environment.js";
import { DamagedFile } from "../../reader.js";
import { withDatabase as withSqlite } from "../database.js";
import { openTables } from "../open.js";

/** The rows of each table as text, which is far quicker to compare. */
const spell = (rows) =>
  rows.map((row) =>
    Object.entries(row)
      .map(([name, value]) => `${name} ${kindOf(value)} ${value}`)
      .join(),
  );
const kindOf = (value) => (value instanceof Uint8Array ? "blob" : typeof value);

const rowAt = (cursor, { columns }) =>
  Object.fromEntries(columns.map((column) => [column.name, cursor.cell.value(column)]));

const readDirectly = (path: string) =>
  openTables(path, (tables) =>
    Array.from(tables, ([name, table]) => {
      const rows = [];
      for (const cursor = table.cursor(); cursor.next(); ) rows.push(rowAt(cursor, table.tree));
      return [name, spell(rows)];
    }),
  );

/** Throws if SQLite's own check of the database fails. */
const readBySqlite = (path: string) =>
  withSqlite(path, (database) =>
    database
      .all("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid")
      .map(({ name }) => [name, spell(database.all(`SELECT * FROM "${name}" NOT INDEXED`))]),
  );

let made = 0;
function build(folder: string, sql: string): string {
  const path = join(folder, `${made++}.db`);
  withDatabase(path, (database) => database.exec(sql));
  return path;
}

const counting = (rows: number) =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${rows})`;

const int64 = fc
  .tuple(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(0n, 63n))
  .map(([value, shift]) => value >> shift);
const literal = fc.oneof(
  int64.map(String),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => `${value.toExponential()}`),
  fc.constantFrom("NULL", "0", "1", "''", "X'00FF'", "'é😀'", "9007199254740992"),
  // Around the sizes at which a row spills into overflow pages.
  fc.nat(1300).map((length) => `printf('%.*c', ${length} + i % 9, char(97 + i % 26))`),
  fc.constant("printf('%.*c', IIF(i = 1, 70000, i), 'x')"),
);

const SHAPES = [
  `("id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, a, -- b, (c\n \`b, b\` TEXT, [c] REAL CHECK (c <> ','))`,
  "(a BIGINT, id integer, b VARCHAR(10, 2), /* d, */ c, CONSTRAINT k PRIMARY KEY (ID DESC), UNIQUE (a, id))",
  "(id INT PRIMARY KEY, a, b, c)",
  "(a, id INTEGER PRIMARY KEY DESC, b, c)",
  "(a, b, id INTEGER PRIMARY KEY, c) WITHOUT ROWID",
  "(a, b, c, id, PRIMARY KEY (id, b)) WITHOUT ROWID",
];

const database = fc.record({
  pageSize: fc.constantFrom(512, 512, 1024, 4096, 65536),
  vacuum: fc.constantFrom("NONE", "FULL", "INCREMENTAL"),
  shape: fc.constantFrom(...SHAPES),
  batches: fc.array(fc.tuple(int64, fc.integer({ min: 1, max: 60 }), literal, literal, literal), {
    maxLength: 5,
  }),
  changes: fc.subarray([
    "DELETE FROM t WHERE id % 3 = 0",
    "CREATE INDEX whole ON t (a, c)",
    "CREATE INDEX part ON t (c) WHERE id > 0",
    "UPDATE t SET a = 7 WHERE id % 5 = 1",
    "ALTER TABLE t ADD d INTEGER DEFAULT '-12'; ALTER TABLE t ADD e TEXT DEFAULT \"it's\"; ALTER TABLE t ADD f",
    "ALTER TABLE t ADD g REAL NOT NULL DEFAULT (-1.5e3); ALTER TABLE t ADD h TEXT DEFAULT 4",
    "CREATE TABLE copy AS SELECT * FROM t; CREATE VIEW v AS SELECT a || '(' FROM t",
    "CREATE TABLE gone AS SELECT * FROM t; DROP TABLE gone",
  ]),
});

function sqlOf({ pageSize, vacuum, shape, batches, changes }): string {
  const b = shape.includes("b, b") ? '"b, b"' : "b";
  const inserts = batches.map(
    ([first, rows, ...values]) =>
      `${counting(rows)} INSERT OR IGNORE INTO t (id, a, ${b}, c) SELECT ${first / 2n} + i * (1 + i / 30), ${values} FROM n`,
  );
  const start = `PRAGMA page_size = ${pageSize}; PRAGMA auto_vacuum = ${vacuum}; CREATE TABLE t ${shape}`;
  return [start, ...inserts, ...changes].join(";");
}

test("any table gives the rows that SQLite gives, in order and by row id", async () => {
  const folder = scratchFolder();
  const property = fc.asyncProperty(database, async (plan) => {
    const path = build(folder, sqlOf(plan));
    expect(await readDirectly(path)).toEqual(await readBySqlite(path));
    if (plan.shape.includes("WITHOUT")) return;
    const sql = "SELECT rowid + 0 AS at, * FROM t ORDER BY rowid % 7";
    const rows = await withSqlite(path, (opened) => opened.all(sql));
    const ids = new Set(rows.map(({ at }) => at));
    await openTables(path, (tables) => {
      const table = tables.get("t");
      const cursor = table.cursor();
      const found = rows.map(({ at }) => cursor.seek(at) && { at, ...rowAt(cursor, table.tree) });
      expect(spell(found)).toEqual(spell(rows));
      const neighbours = rows.flatMap(({ at }) => (Math.abs(Number(at)) < 2 ** 52 ? [at - 1, at + 1] : []));
      expect(neighbours.filter((id) => cursor.seek(id) !== ids.has(id))).toEqual([]);
    });
  });
  await fc.assert(property, { seed: 17, numRuns: 40 });
});

test("a computed column shifts no other", async () => {
  const sql = "CREATE TABLE t (a, b AS (a + 1), c AS (a + 2) STORED, d); INSERT INTO t VALUES (1, 9)";
  expect(await readDirectly(build(scratchFolder(), sql))).toEqual([
    ["t", spell([{ a: 1, b: null, c: 3, d: 9 }])],
  ]);
});

corpusTest("the real writer's tables give the rows that SQLite gives", async () => {
  const path = corpusPath("writer", "transpose", "out_results.db");
  expect(await readDirectly(path)).toEqual(await readBySqlite(path));
});

describe("damage", () => {
  const VARIED = `
    PRAGMA page_size = 512;
    CREATE TABLE t (id INTEGER PRIMARY KEY, a INT NOT NULL, b TEXT UNIQUE);
    ${counting(150)} INSERT INTO t SELECT i, i * i * i, i || printf('%.*c', IIF(i % 40 = 0, 1100, 3), 'x') FROM n;
    DELETE FROM t WHERE id % 7 = 0 OR id = 80`;

  const outcome = (rows: Promise<unknown>) =>
    rows.catch((error) => {
      if (!(error instanceof DamagedFile)) throw error;
      return error;
    });

  test("that SQLite finds is found, with its place, and other changes give the rows that SQLite gives", async () => {
    const path = build(scratchFolder(), VARIED);
    const intact = readFileSync(path);
    // Most of a page's structure is at its start.
    const within = fc.oneof(fc.nat(15), fc.nat(511));
    const change = fc.tuple(
      fc.nat(intact.length / 512 - 1),
      within,
      fc.constantFrom(1, 1, 1, 4, 512),
      fc.nat(127),
    );
    let damaged = 0;
    const property = fc.asyncProperty(change, async ([page, at, length, byte]) => {
      const start = page * 512 + at;
      // The wording of the schema is not judged as closely as SQLite judges it.
      fc.pre(page > 0 || at + length < 120);
      writeFileSync(path, Buffer.from(intact).fill(byte, start, Math.min(start + length, intact.length)));
      const ours = await outcome(readDirectly(path));
      if (ours instanceof DamagedFile) {
        expect(ours.place).not.toEqual({});
        damaged++;
      } else if (!/\0|\ufffd/.test(String(ours))) {
        expect(ours).toEqual(await outcome(readBySqlite(path)));
      }
    });
    await fc.assert(property, { seed: 17, numRuns: 400 });
    expect(damaged).toBeGreaterThan(100);
  });

  /** Page 2 is the root of `t`, and has pages below it. */
  const rightmost = (bytes: Buffer) => (bytes.readUInt32BE(512 + 8) - 1) * 512;

  test.each([
    [
      "a page that leads to itself",
      (bytes) => bytes.writeUInt32BE(2, 512 + 8),
      /page 2 leads to page 2, which has another use/,
    ],
    [
      "a page that leads beyond the file",
      (bytes) => bytes.writeUInt32BE(9999, 512 + 8),
      /9999, which does not exist/,
    ],
    [
      "a page of zeros",
      (bytes) => bytes.fill(0, rightmost(bytes), rightmost(bytes) + 512),
      /of "t" is of another kind/,
    ],
    [
      "a row that a page no longer counts",
      (bytes) => bytes[rightmost(bytes) + 4]--,
      /bytes that belong to no row/,
    ],
    ["free pages that are not listed", (bytes) => bytes.fill(0, 32, 40), /belongs to no table/],
    [
      "a broken definition",
      (bytes) => bytes.write("\0", bytes.indexOf("UNIQUE")),
      /"t" has a broken definition/,
    ],
    [
      "a column that is gone",
      (bytes) => bytes.write(" ", bytes.indexOf(", b TEXT")),
      /has a row of 3 values/,
    ],
    [
      "NULL where there can be none",
      (bytes) => bytes.write("id INT NOT NULL       ", bytes.indexOf("id INT")),
      /has NULL in "id"/,
    ],
  ])("such as %s is named", async (_, change, message) => {
    const path = build(scratchFolder(), VARIED);
    const bytes = readFileSync(path);
    change(bytes);
    writeFileSync(path, bytes);
    await expect(readDirectly(path)).rejects.toThrow(message);
  });
});

test("a write-ahead log gives what was committed, wherever it is cut or changed", async () => {
  const folder = scratchFolder();
  const [live, left] = [join(folder, "live.db"), join(folder, "left.db")];
  const insert = (rows: number) =>
    `${counting(rows)} INSERT INTO t (a) SELECT printf('%.*c', i * 9, 'x') FROM n;`;
  // The log starts over at the checkpoint, and a small cache spills the open transaction into it.
  const log = withDatabase(live, (opened) => {
    opened.exec(`
      PRAGMA page_size = 512; PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA cache_size = 2;
      CREATE TABLE t (id INTEGER PRIMARY KEY, a); ${insert(120)} PRAGMA wal_checkpoint(RESTART);
      ${insert(30)} DELETE FROM t WHERE id % 2 = 0; CREATE TABLE u AS SELECT id FROM t; ${insert(20)}
      BEGIN; ${insert(60)}`);
    copyFileSync(live, left);
    return readFileSync(`${live}-wal`);
  });
  const seen = new Set<string>();
  const property = fc.asyncProperty(fc.nat(log.length - 1), fc.boolean(), async (at, isCut) => {
    writeFileSync(`${left}-wal`, isCut ? log.subarray(0, at) : Buffer.from(log).fill(~log[at], at, at + 1));
    const rows = await readDirectly(left);
    expect(rows).toEqual(await readBySqlite(left));
    seen.add(rows.map(([, { length }]) => length).join());
  });
  await fc.assert(property, { seed: 17, numRuns: 50 });
  expect([...seen]).toEqual(expect.arrayContaining(["120", "150", "95,75"]));
});
