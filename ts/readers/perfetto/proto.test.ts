import fc from "fast-check";
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { toInt } from "../../model/int.js";
import { ProtoCursor, safeVarintAt } from "./proto.js";

const seeded = { seed: 19, numRuns: 1000 };
const anyWidth = (most: number) =>
  fc.integer({ min: 0, max: most }).chain((bits) => {
    const top = 2n ** BigInt(bits);
    return fc.oneof(fc.bigInt(0n, top - 1n), fc.constantFrom(top - 1n, top / 2n));
  });
const following = fc.uint8Array({ minLength: 16, maxLength: 16 });

/** A cursor on a varint as the library writes it, with other bytes behind. */
function cursorOn(value: bigint, behind: Uint8Array) {
  const written = protobuf.Writer.create().uint64(String(value)).finish();
  const bytes = Buffer.from(Uint8Array.of(...written, ...behind).buffer);
  return { cursor: new ProtoCursor(bytes, new DataView(bytes.buffer)), length: written.length };
}

test("a varint of any width is what a protobuf library wrote", () => {
  fc.assert(
    fc.property(anyWidth(64), following, (value, behind) => {
      const { cursor, length } = cursorOn(value, behind);
      cursor.varint();
      expect([cursor.unsigned(), cursor.signed(), cursor.pos]).toEqual([
        toInt(value),
        toInt(BigInt.asIntN(64, value)),
        length,
      ]);
    }),
    seeded,
  );
});

test("so is a key", () => {
  fc.assert(
    fc.property(anyWidth(31), following, (value, behind) => {
      const { cursor, length } = cursorOn(value, behind);
      expect([cursor.key(), cursor.pos]).toEqual([Number(value), length]);
    }),
    seeded,
  );
});

test("the quick reading takes a varint only if it is safe and has just the length given", () => {
  fc.assert(
    fc.property(anyWidth(64), following, (value, behind) => {
      const { cursor, length } = cursorOn(value, behind);
      const lengths = Array.from({ length: 15 }, (_, index) => index - 3);
      expect(lengths.map((given) => safeVarintAt(cursor.view, 0, given))).toEqual(
        lengths.map((given) => (given === length && value < 2n ** 53n ? Number(value) : -1)),
      );
    }),
    seeded,
  );
});
