import { describeRule } from "../../vitest/describe-rule.js";
import { fields } from "./fields.js";

const [alloc, free] = ["ALLOC", "FREE"].map((operation) => ({
  operation: `SCRATCH_MEMORY_${operation}`,
  queue: 1,
}));

describeRule(fields, {
  valid: [
    {
      name: "with sizes",
      records: {
        scratch_memory: [
          { ...alloc, bytes: 4 },
          { ...free, bytes: 0 },
        ],
      },
    },
    { name: "without", records: { scratch_memory: [alloc, alloc] } },
  ],
  invalid: [
    {
      name: "each field wrong",
      records: {
        scratch_memory: [
          { ...alloc, queue: 0 },
          { ...alloc, bytes: 0 },
          { ...free, bytes: 4 },
        ],
      },
      findings: [
        "queue id is 0",
        "an allocation has size 0",
        { message: "a free has size 4", at: { line: 3 } },
      ],
    },
  ],
});
