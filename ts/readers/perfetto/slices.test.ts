import fc from "fast-check";
import { expect, test } from "vitest";
import {
  around,
  EPOCH,
  EVENTS,
  type SystemEvent,
  slice,
  systemTrace,
} from "../../../fixtures/system/index.js";
import { readOne } from "../../testing/runs.js";

async function read(...traces: Buffer[]) {
  const { rows, problems } = await readOne("merged.proto", Buffer.concat(traces), ["slice_argument"]);
  const since = (time: bigint | undefined) => (time === undefined ? undefined : Number(time - EPOCH));
  const slices = (rows("slice") as { name: string; start: bigint; end?: bigint; depth: bigint }[]).map(
    ({ name, start, end, depth }) => [name, since(start), since(end), Number(depth)],
  );
  return { slices, problems, rows };
}

test("calls that are written when they return nest by their times", async () => {
  const events = around("main", 0, 100, [...slice("hsa", 20, 21), ...slice("hip", 19, 22)]);
  const { slices, problems } = await read(systemTrace(events));
  expect(slices).toEqual([
    ["main", 0, 100, 0],
    ["hsa", 20, 21, 2],
    ["hip", 19, 22, 1],
  ]);
  expect(problems).toEqual({});
});

test("the frames of samples that touch nest in the order of the file", async () => {
  const frames = [0, 10].flatMap((start) =>
    ["main", "solve"].flatMap((name) => slice(name, start, start + 10)),
  );
  const { slices } = await read(systemTrace(around("samples", 0, 20, frames)));
  expect(slices.map(([name, , , depth]) => `${name} ${depth}`)).toEqual([
    "samples 0",
    "main 1",
    "solve 2",
    "main 1",
    "solve 2",
  ]);
});

test("an instant has a depth and no duration, and an end's annotations are its slice's", async () => {
  const { slices, rows } = await read(
    systemTrace([
      { type: "begin", time: 1, name: "main", category: "host" },
      { type: "instant", time: 2, name: "mark", category: "user" },
      { type: "end", time: 3, args: { result: "ok" } },
    ]),
  );
  expect(slices).toEqual([
    ["main", 1, 3, 0],
    ["mark", 2, 2, 1],
  ]);
  expect(rows("slice_argument")).toMatchObject([{ name: "main", argument: "result", text: "ok" }]);
});

test("ranks that number their sequences and names alike stay apart", async () => {
  const other = slice("other", 5, 2000, { category: "mpi" });
  const { slices, problems } = await read(systemTrace(EVENTS), systemTrace(other, { pid: 4200 }));
  expect(problems).toEqual({});
  expect(slices.at(-1)).toEqual(["other", 5, 2000, 0]);
});

test("a slice without an end is kept and reported, as is an end without a slice", async () => {
  const [begin, end] = slice("main", 5, 9) as [SystemEvent, SystemEvent];
  const { slices, problems } = await read(systemTrace([begin, { ...end, thread: 1 }]));
  expect(slices).toEqual([["main", 5, undefined, 0]]);
  expect(problems).toMatchObject({
    "broken-trace": { examples: [{ message: 'the slice "main" begins and never ends' }] },
    "stray-end": { examples: [{ message: expect.stringContaining("a slice ends that never began") }] },
  });
});

test("the order of packets and the threads that write them change no slice", async () => {
  const track = "shared";
  const events = [0, 1, 2, 3, 4, 5].flatMap((depth) => [
    ...slice(`left ${depth}`, depth, 19 - depth, { track }),
    ...slice(`right ${depth}`, 20 + depth, 39 - depth, { track }),
  ]);
  const expected = (await read(systemTrace(events))).slices.sort();
  const shuffled = fc.shuffledSubarray(events, { minLength: events.length });
  await fc.assert(
    fc.asyncProperty(shuffled, async (order) => {
      const { slices, problems } = await read(
        systemTrace(order.map((event, index) => ({ ...event, thread: index % 3 }))),
      );
      expect([slices.sort(), problems]).toEqual([expected, {}]);
    }),
    { seed: 6, numRuns: 25 },
  );
});
