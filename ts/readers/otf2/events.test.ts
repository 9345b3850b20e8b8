import fc from "fast-check";
import { expect, test } from "vitest";
import { syntheticProfile } from "../../engine/synthetic-profile.js";
import { pairEvents } from "./events.js";
import { settleOtf2Pairs } from "./settle-pairs.js";

/** Events in the order of rocprofv3's writer: by time, and Leave first on ties. */
function eventsOf(records) {
  return records
    .flatMap(([region, start, end]) => [
      { region, time: start, category: 1 },
      { region, time: end, category: undefined },
    ])
    .sort((a, b) => a.time - b.time || Number(a.category ?? 0) - Number(b.category ?? 0));
}

function pairsOf(events, closes = "newest") {
  return [...pairEvents(events, closes)]
    .map(({ enter, leave }) => [(enter ?? leave).region, enter?.time, leave?.time])
    .sort();
}

test.each([
  [
    "nested calls of one name",
    "newest",
    [
      [1, 1, 8],
      [1, 2, 5],
    ],
  ],
  [
    "kernels of one name that overlap",
    "oldest",
    [
      [1, 1, 5],
      [1, 4, 8],
    ],
  ],
  [
    "ranges that cross",
    "newest",
    [
      [1, 1, 5],
      [2, 3, 8],
    ],
  ],
  [
    "a record of no length",
    "newest",
    [
      [1, 3, 3],
      [2, 3, 3],
      [2, 3, 4],
    ],
  ],
  [
    "one of no length where another ends",
    "newest",
    [
      [1, 1, 3],
      [1, 3, 3],
    ],
  ],
  [
    "records back to back",
    "newest",
    [
      [1, 1, 3],
      [1, 3, 5],
    ],
  ],
])("pairs %s", (_, closes, records) => {
  expect(pairsOf(eventsOf(records), closes)).toEqual(records);
});

test("an event without its partner stays alone", () => {
  expect(pairsOf(eventsOf([[1, 5, 3]]))).toEqual([
    [1, undefined, 3],
    [1, 5, undefined],
  ]);
});

function settled(truth, traced) {
  const rows = (records) =>
    records.map(([region, start, end]) => ({ name: `r${region}`, thread: 7, start, end }));
  const profile = syntheticProfile({
    json: { marker_api: rows(truth) },
    otf2: { marker_api: rows(pairsOf(eventsOf(traced))) },
  });
  settleOtf2Pairs(profile);
  const table = profile.tables("marker_api")[1];
  return Array.from({ length: table.length }, (_, row) => [
    Number(table.cell("name", row).slice(1)),
    table.cell("start", row),
    table.cell("end", row),
  ]).sort();
}

const records = fc.array(
  fc.tuple(fc.nat(1), fc.nat(8), fc.nat(4)).map(([region, start, length]) => [region, start, start + length]),
  { minLength: 1, maxLength: 8 },
);

test("however records overlap, another format's pairing of the same times is taken", () => {
  fc.assert(
    fc.property(records, (truth) => void expect(settled(truth, truth)).toEqual(truth.toSorted())),
    { seed: 1, numRuns: 300 },
  );
});

test("settling never hides a changed time", () => {
  fc.assert(
    fc.property(records, ([[region, start, end], ...rest]) => {
      const truth = [[region, start, end], ...rest];
      expect(settled(truth, [[region, start, end + 1], ...rest])).not.toEqual(truth.toSorted());
    }),
    { seed: 2, numRuns: 300 },
  );
});
