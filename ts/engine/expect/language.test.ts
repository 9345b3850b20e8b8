import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { derivedFields } from "../../formula/fields/derived.js";
import { DOMAINS } from "../../model/domains/index.js";
import { checkSynthetic, resultsOf } from "../jobs.testing.js";
import { makePlan } from "../plan.js";

async function judge(expectation, runs) {
  const report = await checkSynthetic(runs, { expect: { it: expectation }, rules: "expect/*" });
  return resultsOf(report, "expect/it")[0];
}
const onKernels = (assertions, ...rows) =>
  judge({ select: "kernel_dispatch", ...assertions }, { a: { json: { kernel_dispatch: rows } } });
const messagesOf = ({ findings }) => findings.map(({ message }) => message);

describe("formulas", () => {
  const row = { name: "f(int)", start: 2n ** 60n + 1n, end: 2n ** 60n + 4n, stream: 3, queue: 0 };
  test.each([
    ["stream + 2 * 3 == 9 and (stream + 2) * 3 == 15 and stream - 1 - 1 == 1", true],
    ["stream / 2 == 1.5 and stream % 2 == 1 and -stream == -3 and abs(-stream) == floor(3.5)", true],
    [
      "start == 1152921504606846977 and end - start == 3 and start % 2 == 1 and end / 2 == 0x800000000000002",
      true,
    ],
    ["start == 1152921504606846976", false],
    ["stream * 1_000 == 3us and stream < 1e+1 and stream > 1e-1", true],
    ["1 < stream < 3", false],
    ["stream == 1 or stream == 3 AND NOT queue > 0", true],
    ["name ~ '\\(int\\)$' and name in ['g', 'f(int)']", true],
    ["stream / queue > 0", false],
    ["not stream / queue > 0", false],
    ["stream / queue > 0 or stream == 3", true],
    ["not has(thread) or thread > 0", true],
  ])("%s is %s", async (each, holds) => {
    expect((await onKernels({ each }, row)).status).toBe(holds ? "passed" : "failed");
  });

  test("arithmetic and figures agree with bigint", async () => {
    const ints = fc.bigInt(1n, 2n ** 64n - 1n);
    const property = fc.asyncProperty(ints, ints, async (a, b) => {
      const each = `start * end == ${a * b} and start - end == ${a - b} and start % end == ${a % b}`;
      const total = { "sum(start)": `${2n * a}`, "max(end)": b, "mean(end)": b };
      const row = { start: a, end: b };
      expect(messagesOf(await onKernels({ each, total }, row, row))).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("a pattern that would backtrack for ever is quick", async () => {
    expect(
      (await onKernels({ each: { name: { matches: "^(a+)+$" } } }, { name: `${"a".repeat(5000)}b` }))
        .violations,
    ).toBe(1);
  });
});

describe("selecting nothing", () => {
  test.each([
    [{ each: "stream > 0" }, "failed"],
    [{ total: "count() < 5" }, "failed"],
    [{ per: "stream", count: 2 }, "failed"],
    [{ count: 0 }, "passed"],
    [{ count: { max: 3 } }, "passed"],
    [{ each: "stream > 0", optional: true }, "not-applicable"],
  ])("%j is %s", async (assertions, status) => {
    expect((await onKernels({ where: { name: "b" }, ...assertions }, { name: "a", stream: 1 })).status).toBe(
      status,
    );
  });

  test("a name without its signature suggests the whole name", async () => {
    const result = await onKernels({ where: { name: "transpose" } }, { name: "transpose(int const*, int*)" });
    expect(messagesOf(result)[0]).toContain('did you mean "transpose(int const*, int*)"?');
  });

  test("absence is not shown by a column that no file has", async () => {
    const result = await onKernels({ where: { stream: 3 }, count: 0 }, { name: "a" });
    expect(messagesOf(result)).toEqual(["no file of the run records stream for kernel_dispatch"]);
  });

  test("a misspelt counter suggests one that was collected", async () => {
    const json = {
      counter_collection: [{ dispatch_id: 1 }],
      counter_value: [{ parent: 0, counter: "SQ_WAVES", value: 1 }],
    };
    const result = await judge({ select: "counter_collection", each: "SQ_WAVE > 0" }, { a: { json } });
    expect(messagesOf(result)).toEqual(['the run has no counter SQ_WAVE; did you mean "SQ_WAVES"?']);
  });

  test("a run without records does not drop out of a job's expectation", async () => {
    const runs = { a: { json: { kernel_dispatch: [{ name: "k" }] } }, b: { json: {} }, other: { json: {} } };
    const result = await judge(
      { select: "kernel_dispatch", scope: "job", where: 'run != "other"', per: "run", same: "name" },
      runs,
    );
    expect(messagesOf(result)).toEqual([expect.stringMatching(/^run "b": found no kernel_dispatch records/)]);
  });
});

test("records count once, from the richest format that has the columns", async () => {
  const run = { json: { memory_copy: [{ thread: 1 }] }, csv: { memory_copy: [{ thread: 1, bytes: 8 }] } };
  expect(await judge({ select: "memory_copy", count: 1 }, { a: run })).toMatchObject({
    status: "passed",
    examined: 1,
  });
  const { findings } = await judge({ select: "memory_copy", each: { bytes: 4 } }, { a: run });
  expect(findings).toMatchObject([{ locations: [{ file: "a.csv", line: 1 }] }]);
});

test("the count of violations is exact, and a job's findings name their records", async () => {
  const json = {
    kernel_dispatch: Array.from({ length: 30 }, (_, index) => ({ dispatch_id: index + 1, stream: 1 })),
  };
  const result = await judge(
    { select: "kernel_dispatch", scope: "job", each: { stream: 0 }, description: "why" },
    { a: { json }, b: { json } },
  );
  expect(result).toMatchObject({ examined: 60, violations: 60, hint: "why" });
  expect(result.findings[1]).toMatchObject({
    message: "dispatch 2: stream is 1, expected 0",
    locations: [{ file: "a.json", line: 2 }],
  });
});

test("groups reports one that is missing and one that is not listed", async () => {
  const groups = { a: 1, b: 2, c: { optional: true, count: 5 } };
  expect(messagesOf(await onKernels({ per: "name", groups }, { name: "a" }, { name: "d" }))).toEqual([
    'name "d": found 1 kernel_dispatch record, expected none',
    'name "b": found no kernel_dispatch records, expected 2',
  ]);
});

test.each([
  [["a"], 'the sequence ends after 1 of 2, expected "b" next'],
  [["a", "b", "c"], 'c: name is "c" at place 3 of the sequence, expected its end'],
])("a sequence of another length fails: %j", async (names, message) => {
  const rows = names.map((name) => ({ name }));
  expect(messagesOf(await onKernels({ sequence: { name: ["a", "b"] } }, ...rows))).toEqual([message]);
});

test("no derived column hides a stored one, but the address, which becomes a number", () => {
  const hidden = Object.entries(DOMAINS).flatMap(([domain, columns]) =>
    Object.keys(derivedFields(domain, (name) => name in columns)).filter((name) => name in columns),
  );
  expect(new Set(hidden)).toEqual(new Set(["address"]));
});

test("ancestors that form a circle end the call path", async () => {
  const json = { hip_api: [{ name: "f", correlation_id: 1, ancestor_id: 1 }] };
  expect(
    (
      await judge(
        { select: "hip_api", each: 'call_path ~ "f > f" and call.call.name == "f"' },
        { a: { json } },
      )
    ).status,
  ).toBe("passed");
});

test.each([
  [{ select: "kernel_dispach" }, /select: .*did you mean "kernel_dispatch"/],
  [{ select: ["hip_api", "hsa"] }, /select\[1\]: .*did you mean "hsa_api"/],
  [{ cuont: 1 }, 'cuont: unknown key; did you mean "count"?'],
  [{ count: { mn: 1 } }, 'count.mn: unknown key; did you mean "min"?'],
  [{ count: { min: 3, max: 2 } }, "nothing is at least 3 and at most 2"],
  [{ each: {} }, "each: it must not be empty"],
  [
    { each: { straem: 0 } },
    'each.straem: there is no column "straem" in kernel_dispatch; did you mean "stream"?',
  ],
  [{ each: "Stream_Id > 0" }, 'did you mean "stream"?'],
  [{ each: "Kernel_Name == 'a'" }, 'did you mean "name"?'],
  [{ each: "agent.nmae == 'a'" }, 'did you mean "agent.name"?'],
  [{ each: "name == transposed_matrix" }, "if it is text, put it in quotes"],
  [{ each: "stream = 0" }, "= is not expected at character 8; write =="],
  [{ each: "stream >" }, "the formula ends too early"],
  [{ each: "name == 'a" }, "a quote is not closed"],
  [{ each: "stream" }, "compare stream with something"],
  [{ each: "1 < 2" }, "says nothing about the records"],
  [{ each: "name > 0" }, "name is text, where a number is needed"],
  [{ each: { stream: "> 0" } }, 'stream is a number, and "> 0" is not'],
  [{ each: { name: { matches: "*gemm*" } } }, "in which .* stands for any text"],
  [{ each: "sum(duration) > 0" }, 'it belongs under "total"'],
  [{ each: `${"(".repeat(500)}stream > 0` }, "nested too deeply"],
  [{ total: "duration > 0" }, "such as count() or sum(duration)"],
  [{ total: "meen(duration) > 0" }, 'there is no function "meen"; did you mean "mean"?'],
  [{ same: "name" }, 'it needs "per"'],
  [{ per: "stream", groups: { x: 1 } }, 'groups.x: stream is a number, and "x" is not'],
  [{ scope: "job", sequence: { name: ["a"] } }, "the runs of a job have no order"],
])("refuses %j", async (keys, message) => {
  const planning = makePlan({ expect: { it: { select: "kernel_dispatch", ...keys } } });
  await expect(planning).rejects.toMatchObject({
    name: "UsageError",
    message: expect.stringMatching(/^expect\.it/),
  });
  await expect(planning).rejects.toThrow(message);
});

describe("figures", () => {
  const late = 2n ** 60n;
  const rows = [40, 10, 20, 30].map((duration, index) => ({
    name: `k${index}`,
    start: late - BigInt(index),
    end: late - BigInt(index - duration),
  }));

  test("of the distribution, and of the order in time", async () => {
    const total = [
      "median(duration) == 25 and percentile(duration, 100) == 40 and percentile(duration, 90) == 37",
      "12.909 < stddev(duration) < 12.91",
      `first(name) == 'k3' and last(duration) == 40 and percentile(start, 0) == ${late - 3n}`,
    ];
    expect(messagesOf(await onKernels({ total }, ...rows))).toEqual([]);
  });

  test("a failure shows what was computed", async () => {
    expect(messagesOf(await onKernels({ total: "0 < max(duration) / min(duration) < 2" }, ...rows))).toEqual([
      "max(duration) is 40 and min(duration) is 10, expected 0 < max(duration) / min(duration) < 2, but max(duration) / min(duration) is 4",
    ]);
  });

  test.each([
    ["percentile(duration) > 0", "from 0 to 100"],
    ["percentile(duration, 101) > 0", "from 0 to 100"],
    ["max(Scratch_Size) == 0", 'did you mean "private_segment_size"'],
    ["max(Grid_Size_X) == 0", 'did you mean "grid_x"'],
  ])("%s is refused", (total, advice) => expect(onKernels({ total }, ...rows)).rejects.toThrow(advice));

  test("a group may have any name", async () => {
    const groups = (count) => JSON.parse(`{"__proto__": ${count}, "constructor": 1}`);
    const named = [{ name: "__proto__" }, { name: "constructor" }];
    expect((await onKernels({ per: "name", groups: groups(1) }, ...named)).status).toBe("passed");
    expect((await onKernels({ per: "name", groups: groups(2) }, ...named)).violations).toBe(1);
  });
});

test("the passes of a replayed kernel are one iteration", async () => {
  const rows = [1, 1, 2, 2].map((id, row) => ({
    dispatch_id: id,
    correlation_id: id,
    kernel_id: 7,
    start: 10 * row + 1,
    end: 10 * row + 5,
  }));
  const result = await onKernels({ each: "iteration == dispatch_id" }, ...rows);
  expect([result.status, ...messagesOf(result)]).toEqual(["passed"]);
});
