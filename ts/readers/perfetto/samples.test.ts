import fc from "fast-check";
import { expect, test } from "vitest";
import { CHUNK_ROWS } from "../../model/chunk.js";
import { type Int, toInt } from "../../model/int.js";
import { storedColumn } from "../../model/table.js";
import { TraceEvent } from "./event.js";
import { TrackSamples } from "./samples.js";
import { Track } from "./state.js";

type Sample = [track: string, timestamp: Int, value: number];

const LABELS = ["Agent [2] PMC SQ_WAVES", "Agent [2] PMC GRBM_COUNT", "COPY BYTES to GPU [0] (GPU)"];
const TRACKS = new Map(LABELS.map((name, id) => [name, Object.assign(new Track(id, 0), { name })]));

function kept(given: readonly Sample[]) {
  const samples = new TrackSamples();
  const event = new TraceEvent();
  for (const [label, timestamp, value] of given)
    samples.add(Object.assign(event, { track: TRACKS.get(label), timestamp, value }));
  const table = samples.finish();
  const columns = (["track", "timestamp", "value"] as const).map((name) => storedColumn(table, name));
  return Array.from({ length: table.length }, (_, row) => columns.map((column) => column?.get(row)).join());
}

test("a sample is dropped only if it repeats one of its own PMC track", () => {
  const sample = (origin: bigint) =>
    fc.tuple(
      fc.constantFrom(...LABELS),
      fc.bigInt(origin, origin + 5n).map(toInt),
      fc.constantFrom(0, 1, 0.5, Number.NaN),
    );
  const samples = fc
    .constantFrom(0n, 2n ** 53n - 3n)
    .chain((origin) => fc.array(sample(origin), { size: "medium" }));
  fc.assert(
    fc.property(samples, (given) => {
      const [before, after] = [given.map(String), kept(given)];
      const ofCopies = (sample: string) => sample.startsWith("COPY");
      expect([...new Set(after)]).toEqual([...new Set(before)]);
      expect(after.filter(ofCopies)).toEqual(before.filter(ofCopies));
    }),
    { seed: 23, numRuns: 300 },
  );
});

test.each([0n, 2n ** 60n])(
  "a track from %s on that is written again is kept once, but for a changed sample",
  (origin) => {
    const pass = Array.from(
      { length: CHUNK_ROWS + 50 },
      (_, at): Sample => [LABELS[0], toInt(origin + BigInt(at)), at % 7],
    );
    const changed: Sample = [LABELS[0], pass[9][1], 0.25];
    expect(kept([...pass, ...pass.slice(100), ...pass.with(9, changed)])).toEqual(
      [...pass, changed].map(String),
    );
  },
);
