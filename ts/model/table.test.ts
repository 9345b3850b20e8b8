import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { expect, test } from "vitest";
import { syntheticProfile } from "../engine/synthetic-profile.js";
import { sameStretch } from "./bytes.js";
import { CHUNK_ROWS } from "./chunk.js";
import { computedColumn } from "./column.js";
import { add, type Int, low32, multiply, subtract, toInt } from "./int.js";
import { NO_ROW, RowIndex } from "./row-index.js";
import { storedColumn } from "./table.js";
import { TableBuilder } from "./table-builder.js";

const seeded = { seed: 7, numRuns: 200 };
const around = (centre: bigint, reach: bigint) => fc.bigInt(centre - reach, centre + reach);
const cellsOfOneScale = fc
  .tuple(
    fc.constantFrom(0n, 2n ** 32n, 2n ** 53n, 2n ** 63n),
    fc.constantFrom(0n, 100n, 2n ** 15n, 2n ** 31n, 2n ** 52n, 2n ** 63n),
  )
  .chain(([centre, reach]) =>
    fc.array(fc.option(around(centre, reach).map(toInt), { nil: undefined, freq: 20 }), {
      minLength: 1,
      maxLength: 80,
    }),
  );

function columnOf(cells: readonly (Int | undefined)[]) {
  const builder = new TableBuilder("hip_api", { by: "line" });
  for (const [row, start] of cells.entries()) builder.addRow({ start }, row);
  return storedColumn(builder.finish(), "start");
}

test("arithmetic is exact on both sides of 2^53, and each result has one spelling", () => {
  const operand = fc.oneof(
    around(0n, 1000n),
    around(2n ** 53n, 3n),
    around(-(2n ** 53n), 3n),
    around(0n, 2n ** 64n),
  );
  fc.assert(
    fc.property(operand, operand, (a, b) => {
      expect(add(toInt(a), toInt(b))).toBe(toInt(a + b));
      expect(subtract(toInt(a), toInt(b))).toBe(toInt(a - b));
      expect(multiply(toInt(a), toInt(b)) === toInt(a * b)).toBe(true);
      expect(low32(toInt(a))).toBe(Number(BigInt.asUintN(32, a)));
    }),
    seeded,
  );
});

test("appending a table stores the same bytes as adding its rows", () => {
  const part = fc.tuple(
    cellsOfOneScale,
    fc.constantFrom(0, 1, 70, CHUNK_ROWS - 1, CHUNK_ROWS + 9),
    fc.boolean(),
  );
  const make = () => new TableBuilder("counter_value", { by: "line" }, "counter_collection");
  fc.assert(
    fc.property(fc.array(part, { maxLength: 3 }), (parts) => {
      const [whole, joined] = [make(), make()];
      for (const [cells, rows, hasNames] of parts) {
        const [apart, before] = [make(), whole.length];
        for (let row = 0; row < rows; row++) {
          const start = cells[row % cells.length];
          const record = { start, value: start && Number(start) / 2, name: hasNames ? start : undefined };
          apart.addRow(record, row, row >> 1);
          whole.addRow(record, before + row, 2 * before + (row >> 1));
        }
        joined.append(apart.finish(), before, 2 * before);
      }
      deepStrictEqual(joined.finish(), whole.finish());
    }),
    { ...seeded, numRuns: 30 },
  );
});

test("stretches of bytes are the same just when all their bytes are, also where they spell NaN or a zero", () => {
  const word = fc.constantFrom(
    "0000000000000000",
    "0000000000000080",
    "ffffffffffffffff",
    "6162636465666768",
    "61",
  );
  const bytes = fc
    .array(word, { maxLength: 3 })
    .map((words) => Uint8Array.from(Buffer.from(words.join(""), "hex")));
  fc.assert(
    fc.property(bytes, bytes, (a, b) => {
      const length = Math.min(a.length, b.length);
      const isSame = a.subarray(0, length).join() === b.subarray(0, length).join();
      expect(sameStretch(new DataView(a.buffer), 0, new DataView(b.buffer), 0, length)).toBe(isSame);
    }),
    seeded,
  );
});

test("a column gives back the integers it was given, with their bounds and gaps", () => {
  fc.assert(
    fc.property(cellsOfOneScale, (cells) => {
      const column = columnOf(cells);
      const present = cells.filter((cell) => cell !== undefined).sort((a, b) => (a < b ? -1 : 1));
      expect(cells.map((_, row) => column?.get(row))).toEqual(cells);
      expect(column?.bounds()).toEqual(
        present.length > 0 ? { min: present[0], max: present.at(-1) } : undefined,
      );
      if (column) expect([...column.gaps()]).toHaveLength(cells.length - present.length);
    }),
    seeded,
  );
});

test("two columns are copies exactly when their cells are equal", () => {
  fc.assert(
    fc.property(cellsOfOneScale, fc.nat(), (cells, pick) => {
      const changed = cells.with(pick % cells.length, add(cells[pick % cells.length] ?? 0, 1));
      fc.pre(columnOf(cells) !== undefined);
      expect(columnOf(cells)!.isCopyOf(columnOf(cells)!)).toBe(true);
      expect(columnOf(cells)!.isCopyOf(columnOf(changed)!)).toBe(false);
    }),
    seeded,
  );
});

test("rows keep their cells across chunks, also in a column that starts late", () => {
  const builder = new TableBuilder("counter_value", { by: "line" });
  const length = 2 * CHUNK_ROWS + 5;
  for (let row = 0; row < length; row++) {
    builder.addRow(
      { counter: `C${row % 3}`, value: row / 4, ...(row > CHUNK_ROWS + 1 && { thread: row }) },
      row,
    );
  }
  const table = builder.finish();
  const cellsAt = (row: number) =>
    (["counter", "value", "thread"] as const).map((name) => storedColumn(table, name)!.get(row));
  expect(cellsAt(1)).toEqual(["C1", 0.25, undefined]);
  expect(cellsAt(CHUNK_ROWS)).toEqual([`C${CHUNK_ROWS % 3}`, CHUNK_ROWS / 4, undefined]);
  expect(cellsAt(length - 1)).toEqual([`C${(length - 1) % 3}`, (length - 1) / 4, length - 1]);
});

test.each([
  ["start", [undefined, 0, -1, 255, 2 ** 32, 2 ** 53 - 1, 2n ** 60n, 2n ** 60n + 1n]],
  ["value", [undefined, 0, -0, -1, 0.5, 255, 256, 65_536, 2 ** 32 - 1, 2 ** 32, Number.NaN, 1 / 0]],
] as const)(
  "a full chunk of one %s, or of all but one, gives back its cells while and after it is built",
  (name, pool) => {
    const cell = fc.constantFrom<Int | undefined>(...pool);
    const place = fc.constantFrom(0, 1, 4000, CHUNK_ROWS - 1, CHUNK_ROWS);
    fc.assert(
      fc.property(cell, cell, place, (usual, odd, oddRow) => {
        const builder = new TableBuilder("counter_value", { by: "line" });
        const writer = builder.writer(name);
        const cellAt = (row: number) => (row === oddRow ? odd : usual);
        for (let row = 0; row <= CHUNK_ROWS; row++) {
          writer.set(cellAt(row));
          builder.endRow(row);
        }
        const rows = [0, 1, 2, 4000, CHUNK_ROWS - 2, CHUNK_ROWS - 1, CHUNK_ROWS];
        expect(rows.map((row) => writer.numberAt(row))).toEqual(rows.map(cellAt));
        const column = storedColumn(builder.finish(), name);
        expect(rows.map((row) => column?.get(row))).toEqual(rows.map(cellAt));
      }),
      seeded,
    );
  },
);

test("a NaN that was read is not a missing cell, and a column never set is absent", () => {
  const [values] = syntheticProfile({
    json: { counter_value: [{ value: Number.NaN, thread: undefined }, {}] },
  }).tables("counter_value");
  expect([values.cell("value", 0), values.cell("value", 1)]).toEqual([Number.NaN, undefined]);
  expect(values.column("thread")).toBeUndefined();
});

test("text that was set and then replaced is not among a column's values", () => {
  const builder = new TableBuilder("hip_api", { by: "line" });
  builder.writer("name").setText("fragment");
  builder.addRow({ name: "whole" }, 1);
  expect(storedColumn(builder.finish(), "name")!.distinct()).toEqual(new Set(["whole"]));
});

test("a record has bigints, what it inherits, and what follows from its cells", () => {
  const counter_collection = [
    { dispatch_id: 4, start: 2n ** 60n, end: 2n ** 60n + 3n, grid_x: 2 ** 31, grid_y: 2 ** 31, grid_z: 1 },
  ];
  const [values] = syntheticProfile({
    json: { counter_collection, counter_value: [{ counter: "SQ_WAVES", value: 2, parent: 0 }] },
  }).tables("counter_value");
  expect(values.record(0)).toMatchObject({
    dispatch_id: 4n,
    duration: 3n,
    grid_size: 2n ** 62n,
    counter: "SQ_WAVES",
    value: 2,
  });
});

test("an index finds every row of a key in order, and forgets a removed one", () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom<Int>(1, 2, 4097, 2 ** 32 + 1, 2n ** 60n + 1n), { minLength: 1 }),
      (cells) => {
        const key = [columnOf(cells)!];
        const index = new RowIndex(key);
        index.remove(cells.length - 1);
        const found = [];
        for (let row = index.first(key, 0); row !== NO_ROW; row = index.next(row)) found.push(row);
        expect(found).toEqual(
          [...cells.keys()].filter((row) => cells[row] === cells[0] && row !== cells.length - 1),
        );
      },
    ),
    seeded,
  );
});

test.each([20n, 32n, 48n])("ids that are multiples of 2^%s are found in a few steps each", (shift) => {
  let reads = 0;
  const ids = computedColumn(4000, (row) => {
    reads++;
    return toInt(BigInt(row) << shift);
  });
  const index = new RowIndex([ids]);
  for (let row = 0; row < ids.length; row++) expect(index.first([ids], row)).toBe(row);
  expect(reads).toBeLessThan(8 * ids.length);
});
