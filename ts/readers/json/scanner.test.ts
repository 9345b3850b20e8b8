import fc from "fast-check";
import { isInteger, parse, stringify } from "lossless-json";
import { expect, test } from "vitest";
import { toInt } from "../../model/int.js";
import { storedColumn } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { trickle } from "../../testing/trickle.js";
import { DamagedFile } from "../reader.js";
import { Shape } from "./shape.js";
import { readNameTable } from "./small-parts.js";
import { JsonStream } from "./stream.js";

const seeded = { seed: 11, numRuns: 300 };
const windowSize = fc.integer({ min: 4, max: 40 });
const text = fc.string({ unit: "binary", maxLength: 12 });
const integer = fc.oneof(
  fc.bigInt(-9n, 99_999n),
  fc.bigInt(2n ** 53n - 2n, 2n ** 53n + 2n),
  fc.bigInt(-(2n ** 63n), 2n ** 64n),
);
const fraction = fc
  .double({ noNaN: true, noDefaultInfinity: true })
  .filter((value) => !Number.isInteger(value));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    integer,
    fraction,
    fc.boolean(),
    fc.constant(null),
    fc.array(tie("value"), { maxLength: 4 }),
    fc.dictionary(text, tie("value"), { maxKeys: 4 }),
  ),
}));
const document = fc
  .tuple(fc.array(value, { maxLength: 3 }), fc.constantFrom(undefined, 1, "\t"))
  .map(([items, indent]) => stringify(items, undefined, indent)!);

async function scan<T>(content: string | Uint8Array, size: number, walk: (json: JsonStream) => Promise<T>) {
  const { window, reading } = await trickle(content, size);
  const json = new JsonStream(window, reading);
  const result = await walk(json);
  await json.finish();
  return result;
}

test("values equal those of a library parser, wherever the window's edge falls", async () => {
  await fc.assert(
    fc.asyncProperty(document, windowSize, async (source, size) => {
      const items: unknown[] = [];
      await scan(source, size, (json) => json.items(async () => items.push(await json.value())));
      expect(items).toEqual(
        parse(source, undefined, (digits) => (isInteger(digits) ? toInt(BigInt(digits)) : Number(digits))),
      );
    }),
    seeded,
  );
});

test("every proper prefix of a document is truncated, and never malformed", async () => {
  await fc.assert(
    fc.asyncProperty(document, fc.nat(), windowSize, async (source, cut, size) => {
      const bytes = Buffer.from(source);
      const prefix = bytes.subarray(0, cut % bytes.length);
      await expect(scan(prefix, size, (json) => json.skip())).rejects.toMatchObject({
        message: expect.stringMatching(/^truncated/),
        place: { offset: prefix.length },
      });
    }),
    seeded,
  );
});

test("a changed character is refused exactly when JSON.parse refuses it", async () => {
  await fc.assert(
    fc.asyncProperty(
      document,
      fc.nat(),
      fc.constantFrom(...'"\\,:[]{}x.e- \n'),
      windowSize,
      async (source, at, character, size) => {
        const changed = Buffer.from(source).fill(character, at % source.length, (at % source.length) + 1);
        // Leading zeros are the one liberty that the scanner takes.
        fc.pre(!/(^|[^\d.])0\d/.test(changed.toString()));
        const theirs = await Promise.resolve()
          .then(() => JSON.parse(changed.toString()))
          .then(
            () => true,
            () => false,
          );
        const ours = await scan(changed, size, (json) => json.skip()).then(
          () => true,
          (error) => (error instanceof DamagedFile ? false : error),
        );
        expect(ours).toBe(theirs);
      },
    ),
    seeded,
  );
});

test("records fill their columns whatever their keys' order, spacing and extras", async () => {
  const record = fc.record(
    { a: integer, name: text, nested: fc.record({ v: fraction }), extra: value },
    { requiredKeys: [] },
  );
  const shuffled = record
    .chain((fields) => fc.shuffledSubarray(Object.entries(fields), { minLength: Object.keys(fields).length }))
    .map(Object.fromEntries);
  await fc.assert(
    fc.asyncProperty(
      fc.array(shuffled, { maxLength: 6 }),
      fc.constantFrom(undefined, 2),
      windowSize,
      async (records, indent, size) => {
        const builder = new TableBuilder("counter_value", { by: "line" });
        const shape = new Shape({ a: "start", name: "name", nested: { v: "value" } }, builder, () => {});
        await scan(stringify(records, undefined, indent)!, size, (json) =>
          json.records(
            (scanner) => shape.scan(scanner),
            (index) => builder.endRow(index),
          ),
        );
        const table = builder.finish();
        const read = records.map((_, row) =>
          (["start", "name", "value"] as const).map((name) => storedColumn(table, name)?.get(row)),
        );
        expect(read).toEqual(
          records.map(({ a, name, nested }) => [a === undefined ? a : toInt(a), name, nested?.v]),
        );
      },
    ),
    seeded,
  );
});

test("a table of names is what JSON.parse reads, also where a name or the next value looks like its end", async () => {
  const name = fc.oneof(text, fc.constantFrom("]}]", '"]}]', "\\"));
  const table = fc.array(fc.record({ kind: name, operations: fc.array(name, { maxLength: 3 }) }), {
    maxLength: 3,
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(table, { maxLength: 3 }),
      fc.constantFrom(undefined, 1),
      fc.integer({ min: 4, max: 400 }),
      async (tables, indent, size) => {
        const source = JSON.stringify(tables, undefined, indent);
        const read: unknown[] = [];
        await scan(source, size, (json) => json.items(async () => read.push(await readNameTable(json))));
        expect(read).toEqual(JSON.parse(source));
      },
    ),
    seeded,
  );
});

test("an array is passed as empty only if it is, wherever the window's edge falls", async () => {
  const arrays = fc.array(fc.constantFrom("[]", "[ ]", "[[]]", "[0]", '["]"]'), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(arrays, windowSize, async (items, size) => {
      const source = `[${items.join()}]`;
      const read: unknown[] = [];
      await scan(source, size, (json) =>
        json.items(async () => read.push(json.scanner.passEmptyArray() ? [] : await json.value())),
      );
      expect(read).toEqual(JSON.parse(source));
    }),
    seeded,
  );
});

test("the writer's bare non-finite numbers are numbers", async () => {
  expect(await scan("[NaN,Infinity,-Infinity]", 5, (json) => json.value())).toEqual([
    Number.NaN,
    1 / 0,
    -1 / 0,
  ]);
});

test("nesting past the limit is refused", async () => {
  for (const walk of [(json: JsonStream) => json.value(), (json: JsonStream) => json.skip()]) {
    await expect(scan("[".repeat(100_000), 4096, walk)).rejects.toThrow("nested more than 200 deep");
    await expect(scan('{"a":'.repeat(100_000), 4096, walk)).rejects.toThrow("nested more than 200 deep");
  }
});
