import fc from "fast-check";
import { expect, test } from "vitest";
import { syntheticProfile } from "../../engine/synthetic-profile.js";
import { distancesFrom } from "../../model/column.js";
import { idOrder } from "../../model/id-order.js";
import { CallFinder } from "./calls.js";
import { lanesOf, sortLanes } from "./lanes.js";

const SEEDED = { seed: 1, numRuns: 300 };

/** Ids that are dense, far apart or missing, as each takes a path of its own. */
const ids = fc
  .tuple(
    fc.constantFrom(1, 1000),
    fc.array(fc.option(fc.nat(9), { nil: undefined, freq: 12 }), { maxLength: 12 }),
  )
  .map(([step, drawn]) => [3, ...drawn].map((id) => id && id * step));

const kernelsOf = (kernel_dispatch) =>
  syntheticProfile({ json: { kernel_dispatch } }).tables("kernel_dispatch")[0];

test("distances are exact near the origin, whatever else the column holds", () => {
  const origin = 2n ** 60n;
  const cell = fc.oneof(
    fc.bigInt(origin - 5000n, origin + 5000n),
    fc.constantFrom(0n, 2n ** 64n - 1n, undefined),
  );
  const isExact = fc.property(fc.array(cell), (drawn) => {
    const cells = [origin + 1n, ...drawn];
    const read = distancesFrom(kernelsOf(cells.map((start) => ({ start }))).column("start"), origin);
    expect(cells.map((_, row) => read(row))).toEqual(
      cells.map((start) => (start === undefined ? Number.NaN : Number(start - origin))),
    );
  });
  fc.assert(isExact, SEEDED);
});

test("the order of ids is that of a stable sort", () => {
  const agrees = fc.property(ids, (cells) => {
    const { rowAt, isUnique } = idOrder(
      kernelsOf(cells.map((dispatch_id) => ({ dispatch_id }))).column("dispatch_id"),
    );
    const sorted = [...cells.keys()].sort((a, b) => (cells[a] ?? -1) - (cells[b] ?? -1));
    expect(cells.map((_, position) => rowAt(position))).toEqual(sorted);
    expect(isUnique).toBe(new Set(cells).size === cells.length && !cells.includes(undefined));
  });
  fc.assert(agrees, SEEDED);
});

test("rows share a lane exactly if their cells agree, and each lane comes out sorted", () => {
  const row = fc.record({
    queue: fc.constantFrom(1, 2, 2 ** 40, undefined),
    name: fc.constantFrom("a", "b"),
    start: fc.nat(30),
  });
  const agrees = fc.property(fc.array(row, { minLength: 1, maxLength: 30 }), (rows) => {
    const lanes = lanesOf(kernelsOf(rows), "queue", "name");
    const keys = rows.map(({ queue, name }) => `${queue} ${name}`);
    expect([...lanes.laneOf]).toEqual(keys.map((key) => [...new Set(keys)].indexOf(key)));
    const sorted = [...rows.keys()].sort(
      (a, b) => lanes.laneOf[a] - lanes.laneOf[b] || rows[a].start - rows[b].start,
    );
    expect([...sortLanes(lanes, (at) => rows[at].start)]).toEqual(sorted);
  });
  fc.assert(agrees, SEEDED);
});

test("a record's call is the first with its id, in any API", () => {
  const records = (cells) => cells.map((correlation_id) => ({ correlation_id }));
  const agrees = fc.property(ids, ids, ids, (hip, hsa, launched) => {
    const wanted = launched.filter((id) => id !== undefined);
    const profile = syntheticProfile({
      json: { hip_api: records(hip), hsa_api: records(hsa), kernel_dispatch: records(wanted) },
    });
    const [kernels] = profile.tables("kernel_dispatch");
    const calls = new CallFinder(profile, kernels, kernels.column("correlation_id"));
    expect(wanted.map((_, at) => calls.numberOf(at))).toEqual(
      wanted.map((id) => [...hip, ...hsa].indexOf(id)),
    );
  });
  fc.assert(agrees, SEEDED);
});
