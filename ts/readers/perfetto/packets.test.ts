import { deflateSync } from "node:zlib";
import fc from "fast-check";
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { toInt } from "../../model/int.js";
import { readOne } from "../../testing/runs.js";
import { trickle } from "../../testing/trickle.js";
import { PacketDecoder } from "./packets.js";

const Trace = protobuf
  .parse(`syntax = "proto2";
    message Trace { repeated Packet packet = 1; }
    message Packet {
      optional uint64 timestamp = 8; optional uint32 sequence = 10; optional Event event = 11; optional Interned interned = 12;
      optional uint32 flags = 13; optional bytes compressed = 50; optional Clocks clocks = 6; optional uint32 clock = 58;
      optional bytes unknownBytes = 900; optional fixed32 unknownFixed = 901;
    }
    message Event { optional uint32 type = 9; optional uint64 nameId = 10; optional string name = 23; repeated Annotation annotations = 4; optional sint32 unknown = 99; }
    message Annotation { optional uint64 nameId = 1; optional string name = 10; optional uint64 uint = 3; optional int64 int = 4; optional double double = 5; optional string text = 6; }
    message Interned { repeated Name names = 2; repeated Name annotationNames = 3; }
    message Name { optional uint64 id = 1; optional string name = 2; }
    message Clocks { repeated Clock clocks = 1; }
    message Clock { optional uint32 id = 1; optional uint64 timestamp = 2; optional bool incremental = 3; }`)
  .root.lookupType("Trace");

const asText = (_: string, value: unknown) => (typeof value === "bigint" ? String(value) : value);
const encode = (packet: object[]) =>
  Trace.encode(Trace.fromObject(JSON.parse(JSON.stringify({ packet }, asText)))).finish();

async function decode(bytes: Uint8Array, size = 4096) {
  const { window, reading } = await trickle(bytes, size);
  const events: unknown[][] = [];
  const decoder = new PacketDecoder(
    {
      event: ({ timestamp, type, name, names, values, annotations }) =>
        events.push([timestamp, type, name, names.slice(0, annotations), values.slice(0, annotations)]),
      track() {},
      config() {},
    },
    reading,
  );
  await decoder.decodeAll(window);
  return events;
}

const seeded = { seed: 17, numRuns: 200 };
const text = fc.string({ unit: "grapheme", maxLength: 8 });
const annotation = fc.oneof(
  fc.record({ name: text, uint: fc.bigInt(0n, 2n ** 64n - 1n) }),
  fc.record({ name: text, int: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n) }),
  fc.record({
    name: text,
    double: fc.double({ noNaN: true, noDefaultInfinity: true }).filter((value) => value !== 0),
  }),
  fc.record({ name: text, text }),
);
const event = fc.record({
  type: fc.integer({ min: 1, max: 4 }),
  name: text,
  annotations: fc.array(annotation, { maxLength: 4 }),
  unknown: fc.integer(),
});
const timestamp = fc.integer({ min: 0, max: 64 }).chain((bits) => fc.bigInt(0n, 2n ** BigInt(bits) - 1n));
const packets = fc.array(
  fc.record({
    timestamp,
    sequence: fc.nat(3),
    event,
    unknownFixed: fc.nat(),
    unknownBytes: fc.base64String(),
  }),
  { minLength: 1, maxLength: 6 },
);

test("events equal what a protobuf library encoded, wherever the window's edge falls", async () => {
  const exact = (value: unknown) => (typeof value === "bigint" ? toInt(value) : value);
  await fc.assert(
    fc.asyncProperty(packets, fc.integer({ min: 2, max: 60 }), async (given, size) => {
      expect(await decode(encode(given), size)).toEqual(
        given.map(({ timestamp, event: { type, name, annotations } }) => [
          toInt(timestamp),
          type,
          name,
          annotations.map(({ name }) => name),
          annotations.map((entry) => exact(Object.values(entry)[1])),
        ]),
      );
    }),
    seeded,
  );
});

/** A field as older writers put it, with its length in four bytes, or with the shortest length. */
function field(number: number, bytes: Uint8Array, isPadded: boolean): Uint8Array {
  const writer = protobuf.Writer.create().uint32(number * 8 + 2);
  if (!isPadded) return writer.bytes(bytes).finish();
  const length = [0, 7, 14, 21].map((shift) => ((bytes.length >> shift) & 0x7f) | (shift < 21 ? 0x80 : 0));
  return Buffer.concat([writer.finish(), Uint8Array.from(length), bytes]);
}

test("annotations with interned names equal what a protobuf library decodes, however their lengths are written", async () => {
  const Annotation = Trace.root.lookupType("Annotation");
  const known = [1, 2, 127, 128, 300];
  const annotationNames = known.map((id) => ({ id, name: `name ${id}` }));
  const nameId = fc.constantFrom(...known, 5);
  const interned = fc.oneof(
    fc.record({ nameId, uint: timestamp.map(String) }),
    fc.record({ nameId, int: timestamp.map((value) => String(BigInt.asIntN(64, value))) }),
    fc.record({ nameId, text: fc.string({ maxLength: 300, size: "max" }) }),
    fc.record({ nameId, uint: fc.nat(), text }),
  );
  const events = fc.array(fc.array(fc.tuple(interned, fc.boolean()), { maxLength: 6 }), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(events, fc.boolean(), fc.integer({ min: 2, max: 60 }), async (given, isPadded, size) => {
      const written = given.map((annotations) => {
        const fields = annotations.map(([entry, pad]) =>
          field(4, Annotation.encode(Annotation.fromObject(entry)).finish(), pad),
        );
        return field(1, field(11, Buffer.concat(fields), isPadded), isPadded);
      });
      const bytes = Buffer.concat([encode([{ interned: { annotationNames } }]), ...written]);
      const theirs = Trace.toObject(Trace.decode(bytes), { longs: String, arrays: true }).packet.slice(1);
      expect((await decode(bytes, size)).map((event) => event.slice(3))).toEqual(
        theirs.map(({ event }) => {
          const named = event.annotations.filter(({ nameId }) => known.includes(Number(nameId)));
          return [
            named.map(({ nameId }) => `name ${nameId}`),
            named.map(({ uint, int, text }) => text ?? toInt(BigInt(uint ?? int))),
          ];
        }),
      );
    }),
    seeded,
  );
});

test("a cut inside a packet is reported at that packet's start", async () => {
  await fc.assert(
    fc.asyncProperty(packets, fc.nat(), async (given, cut) => {
      const [before, whole] = [encode(given.slice(0, -1)), encode(given)];
      const length = before.length + 1 + (cut % (whole.length - before.length - 1));
      await expect(decode(whole.subarray(0, length))).rejects.toMatchObject({
        message: expect.stringMatching(/^truncated/),
        place: { offset: before.length },
      });
    }),
    seeded,
  );
});

test("interned names belong to a sequence, and last until it clears them", async () => {
  const named = { event: { nameId: 1 } };
  const events = await decode(
    encode([
      { sequence: 1, ...named, interned: { names: [{ id: 1, name: "first" }] } },
      { sequence: 2, ...named },
      { sequence: 1, ...named },
      { sequence: 1, flags: 1, ...named },
    ]),
  );
  expect(events.map(([, , name]) => name)).toEqual(["first", undefined, "first", undefined]);
});

test("an incremental clock adds up from its snapshot", async () => {
  const clocks = {
    clocks: [
      { id: 6, timestamp: 2n ** 60n },
      { id: 64, timestamp: 2n ** 60n, incremental: true },
    ],
  };
  const tick = (delta: number) => ({ timestamp: delta, clock: 64, event: { type: 3 } });
  const events = await decode(
    encode([{ clocks }, tick(5), { timestamp: 9, clock: 6, event: { type: 3 } }, tick(1)]),
  );
  expect(events.map(([time]) => time)).toEqual([2n ** 60n + 5n, 9, 2n ** 60n + 6n]);
});

test("compressed packets are read as if they stood there", async () => {
  const inner = encode([{ timestamp: 3, event: { type: 1, name: "inside" } }]);
  expect(await decode(encode([{ compressed: deflateSync(inner).toString("base64") }]))).toEqual(
    await decode(inner),
  );
});

test.each([1, 100_000])(
  "a trace that opens with %i compressed bytes is known by its content",
  async (length) => {
    const inner = encode([{ timestamp: 3, event: { type: 3, name: "x".repeat(length) } }]);
    const compressed = deflateSync(inner, { level: 0 }).toString("base64");
    expect((await readOne("merged.proto", encode([{ compressed }]))).rows("slice")).toHaveLength(1);
  },
);

test("a packet that claims more than the limit is refused at once", async () => {
  await expect(decode(Buffer.from([0x0a, 0xff, 0xff, 0xff, 0xff, 0x07, 0]))).rejects.toThrow(
    "above the limit",
  );
});
