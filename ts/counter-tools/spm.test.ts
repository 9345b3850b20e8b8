import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  type SpmShape,
  spmDescriptor,
  spmSegment,
  TWO_EVENTS,
  TWO_SAMPLES,
} from "../counters/synthetic.testing.js";
import { scratchFolder } from "../testing/environment.js";
import { decodeSpm, type SpmSample, spmSamples } from "./index.js";

function dumpOf(shape: Partial<SpmShape>, ...buffers: Buffer[]): string {
  const files = Object.fromEntries(buffers.map((bytes, xcc) => [`spm_buffer_${xcc}.bin`, bytes]));
  return scratchFolder({ "spm_header.bin": spmDescriptor({ ...TWO_EVENTS, ...shape }), ...files });
}

async function samplesOf(folder: string, samples: SpmSample[] = []): Promise<SpmSample[]> {
  for await (const sample of spmSamples(folder)) samples.push(sample);
  return samples;
}

test("a descriptor given byte by byte decodes to the totals worked out for it", async () => {
  const hex = "01000000 02000000 02000000 02000000 01000000 01000000 0200000000000000 0480 0000";
  const folder = scratchFolder({
    page: Buffer.from(hex.replaceAll(" ", ""), "hex"),
    "spm_buffer_0.bin": TWO_SAMPLES,
  });
  expect(await decodeSpm(folder, { descriptor: join(folder, "page"), events: "0:0:0, 6:0:4" })).toMatchObject(
    {
      segmentBytes: 192,
      totals: [0x1en, 0x6n],
      noData: [0, 1],
      partial: false,
      findings: [{ rule: "spm/no-data", locations: [{ offset: 128 }] }],
    },
  );
});

test("decoding returns what was encoded", async () => {
  const word = fc.oneof(fc.nat(0xffff), fc.constant(0xffff));
  const sample = fc.record({
    step: fc.bigInt(0n, 2n ** 60n),
    words: fc.array(word, { minLength: 24, maxLength: 24 }),
  });
  const dumps = fc.record({
    pairs: fc.tuple(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 3 })),
    engines: fc.integer({ min: 1, max: 4 }),
    slots: fc.uniqueArray(fc.tuple(fc.boolean(), fc.nat(27)), {
      minLength: 1,
      maxLength: 6,
      selector: String,
    }),
    buffers: fc.array(fc.array(sample, { maxLength: 8 }), { minLength: 1, maxLength: 3 }),
  });
  const property = fc.asyncProperty(dumps, async ({ pairs, engines, slots, buffers }) => {
    const map = slots.map(([isGlobal, index]) => (isGlobal ? 0x8004 + index : index));
    const shape = {
      globalLines: 2 * pairs[0],
      engineLines: 2 * pairs[1],
      engines,
      xccs: buffers.length,
      map,
    };
    const expected: SpmSample[] = [];
    const noData = map.map(() => 0);
    const files = buffers.map((samples, xcc) => {
      let timestamp = 0n;
      const segments = samples.map(({ step, words }, sample) => {
        const placed: Record<number, number> = {};
        const values = slots.map(([isGlobal, index], event) => {
          const own = words.slice(4 * event, 4 * event + (isGlobal ? 1 : engines));
          own.forEach((value, engine) => {
            placed[isGlobal ? 4 + index : 16 * (shape.globalLines + shape.engineLines * engine) + index] =
              value;
          });
          const counted = own.filter((value) => value !== 0xffff);
          noData[event] += own.length - counted.length;
          return counted.length > 0 ? counted.reduce((a, b) => a + b) : null;
        });
        timestamp += step;
        expected.push({ xcc, sample, timestamp, values });
        return spmSegment(shape, timestamp, placed);
      });
      return Buffer.concat(segments);
    });
    const folder = dumpOf(shape, ...files);
    const totals = map.map((_, event) =>
      BigInt(expected.reduce((sum, { values }) => sum + (values[event] ?? 0), 0)),
    );
    expect(await samplesOf(folder)).toEqual(expected);
    expect(await decodeSpm(folder)).toMatchObject({
      totals,
      noData,
      partial: false,
      samples: expected.length,
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([1365, 1366, 1367, 2999])("a backward timestamp in segment %i ends the file there", async (bad) => {
  const stamp = (at: number) => 2n ** 63n + 2n ** 32n - 1366n + BigInt(at === bad ? at - 2 : at);
  const folder = dumpOf(
    {},
    Buffer.concat(Array.from({ length: 3000 }, (_, at) => spmSegment(TWO_EVENTS, stamp(at), { 4: 1 }))),
  );
  expect(await decodeSpm(folder)).toMatchObject({
    totals: [BigInt(bad), 0n],
    partial: true,
    findings: [
      {
        message: expect.stringContaining(`timestamp ${stamp(bad)} (last timestamp ${stamp(bad - 1)})`),
        locations: [{ offset: bad * 192 }],
      },
    ],
  });
});

test("a cut file is partial, the others are not, and the series throws after its last good sample", async () => {
  const folder = dumpOf({ xccs: 2 }, TWO_SAMPLES.subarray(0, 300), TWO_SAMPLES);
  const dump = await decodeSpm(folder);
  expect(dump).toMatchObject({
    partial: true,
    totals: [40n, 9n],
    xccs: [{ partial: true }, { partial: false }],
  });
  const samples: SpmSample[] = [];
  await expect(samplesOf(folder, samples)).rejects.toThrow(
    "spm_buffer_0.bin, byte 192: Incomplete segment 108 < 192",
  );
  expect(samples).toHaveLength(3);
});

test.each([
  [{ version: 2 }, 0, "version is 2"],
  [{ globalLines: 0, engineLines: 0 }, 4, "no global line"],
  [{ globalLines: 2 ** 31 }, 4, "refused"],
  [{ xccs: 2 ** 31 }, 20, "refused"],
  [{ map: [] }, 24, "no events"],
  [{ map: [0x8003] }, 32, "global index 3 of event 0 is out of range (4 to 31)"],
  [{ map: [0, 0x8020] }, 34, "global index 32"],
  [{ map: [0x4000] }, 32, "engine index 16384"],
  [{ engines: 0 }, 34, "no engine lines"],
])("the descriptor %j is refused", async (shape, offset, message) => {
  expect(await decodeSpm(dumpOf(shape, TWO_SAMPLES))).toMatchObject({
    partial: true,
    totals: [],
    findings: [
      { rule: "spm/descriptor", message: expect.stringContaining(message), locations: [{ offset }] },
    ],
  });
});

test.each(["6:0", "6:0:4:1", "6:0:x", "6:-1:4", "34:0:0", "6:0:4294967296"])(
  "the event spec %s is refused",
  async (spec) => {
    await expect(decodeSpm(dumpOf({}), { events: ["0:0:0", spec] })).rejects.toThrow(`"${spec}" at offset 6`);
  },
);
