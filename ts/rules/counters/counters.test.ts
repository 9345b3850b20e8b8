import { describeRule } from "../../vitest/describe-rule.js";
import { allZero } from "./all-zero.js";
import { definitions } from "./definitions.js";
import { dispatchUnique } from "./dispatch-unique.js";
import { finite } from "./finite.js";
import { matchDispatch } from "./match-dispatch.js";
import { references } from "./references.js";

describeRule(definitions, {
  valid: [
    {
      name: "each kind",
      records: {
        counter: [
          { name: "A", block: "SQ" },
          { name: "B", is_derived: 1, expression: "A" },
          { is_constant: 1 },
        ],
      },
    },
  ],
  invalid: [
    {
      name: "two entries of one id that differ",
      records: {
        counter: [
          { counter_id: 4, name: "A", block: "SQ" },
          { counter_id: 4, name: "B", block: "SQ" },
        ],
      },
      findings: [{ message: "has another name", at: { line: 2 } }],
    },
    {
      name: "each lack",
      records: {
        counter: [
          { name: "", counter_id: 4 },
          { name: "A", block: "" },
          { name: "B", is_derived: 1, block: "SQ" },
        ],
      },
      findings: ["id 4 has no name", "has no block", { message: "has no expression", at: { line: 3 } }],
    },
  ],
});

describeRule(references, {
  valid: [
    { name: "a defined id", records: { counter: [{ counter_id: 4 }], counter_value: [{ counter_id: 4 }] } },
  ],
  invalid: [
    {
      name: "an id of another agent",
      records: {
        counter: [
          { counter_id: 4, agent: 1 },
          { counter_id: 5, agent: 2 },
        ],
        counter_value: [{ counter_id: 4, agent: 2 }],
      },
      findings: ["not defined for agent 2"],
    },
    {
      name: "an unknown id",
      records: { counter: [{ counter_id: 4 }], counter_value: [{ counter_id: 4 }, { counter_id: 5 }] },
      findings: [{ message: "no counter has the id 5", at: { line: 2 } }],
    },
  ],
});

const valued = (...values: number[]) => ({
  counter_value: values.map((value) => ({ counter: "SQ_WAVES", value, grid_size: 64 })),
});

describeRule(finite, {
  valid: [{ name: "zero and a fraction", records: valued(0, 0.5) }],
  invalid: [
    {
      name: "NaN and infinity",
      records: valued(1, Number.NaN, 1 / 0),
      findings: [{ message: "is NaN", at: { line: 2 } }, "is Infinity"],
    },
  ],
});

describeRule(allZero, {
  valid: [{ name: "one value above 0", records: valued(0, 0, 0.25) }],
  invalid: [
    {
      name: "only zeros",
      records: valued(0, 0),
      findings: [{ message: "every value of SQ_WAVES is 0", at: { line: 1 } }],
    },
  ],
});

const collected = (
  ...records: {
    dispatch_id: number;
    counter?: string;
    start?: number;
    end?: number;
    correlation_id?: number;
  }[]
) => ({
  counter_collection: records.map(({ counter, ...record }) => record),
  counter_value: records.map(({ counter = "A" }, parent) => ({ counter, parent })),
});

describeRule(dispatchUnique, {
  valid: [
    {
      name: "rows sorted by counter",
      records: collected({ dispatch_id: 1 }, { dispatch_id: 2 }, { dispatch_id: 1, counter: "B" }),
    },
    {
      name: "a replay at another time",
      records: collected({ dispatch_id: 1, start: 5, end: 6 }, { dispatch_id: 1, start: 9, end: 10 }),
    },
  ],
  invalid: [
    {
      name: "a doubled record",
      records: collected({ dispatch_id: 1 }, { dispatch_id: 2 }, { dispatch_id: 2 }),
      findings: [{ message: "has this counter already", at: { line: 3 } }],
    },
    {
      name: "another launch under the id",
      records: collected(
        { dispatch_id: 1, start: 5, correlation_id: 1 },
        { dispatch_id: 1, start: 9, correlation_id: 2 },
        { dispatch_id: 3 },
      ),
      findings: ["has this counter already"],
    },
    {
      name: "a row that is at odds with the others of its dispatch",
      records: collected(
        ...[4, 5, 5].map((start, index) => ({ dispatch_id: 1, start, counter: `C${index}` })),
      ),
      findings: [{ message: "start is 4 in this row, 5 in another row of the dispatch", at: { line: 1 } }],
    },
    {
      name: "everything twice",
      records: collected({ dispatch_id: 1 }, { dispatch_id: 1 }),
      status: "warned",
      findings: ["replayed?"],
    },
  ],
});

const dispatch = {
  dispatch_id: 1,
  kernel_id: 3,
  thread: 4,
  stream: 5,
  start: 6,
  end: 7,
  correlation_id: 8,
  external_id: 9,
  queue: 10,
  grid_x: 11,
};
const second = { ...dispatch, dispatch_id: 2 };

describeRule(matchDispatch, {
  valid: [
    {
      name: "counters for only some kernels",
      records: { kernel_dispatch: [dispatch, second], counter_collection: [second] },
    },
    {
      name: "a replay pass",
      records: {
        kernel_dispatch: [dispatch],
        counter_collection: [dispatch, { ...dispatch, start: 20, end: 21 }],
      },
    },
  ],
  invalid: [
    ...Object.keys(dispatch)
      .slice(1)
      .map((column) => ({
        name: `another ${column} on the first of two records of one kernel`,
        records: {
          kernel_dispatch: [dispatch, second],
          counter_collection: [{ ...dispatch, [column]: 99 }, second],
        },
        findings: [{ message: `${column} is 99 in the counter record`, at: { line: 1 } }],
      })),
    {
      name: "no kernel record, though its call was traced",
      records: {
        kernel_dispatch: [dispatch],
        counter_collection: [{ ...second, correlation_id: 77 }],
        hip_api: [{ operation: "hipLaunchKernel", correlation_id: 77 }],
      },
      findings: ["no kernel record has its dispatch id"],
    },
    {
      name: "no kernel record, as after a pause",
      status: "warned",
      records: { kernel_dispatch: [dispatch], counter_collection: [second] },
      findings: ["no kernel record has its dispatch id"],
    },
  ],
  notApplicable: [
    {
      name: "no kernel trace",
      records: { counter_collection: [dispatch] },
      reason: "no separate kernel records",
    },
  ],
});
