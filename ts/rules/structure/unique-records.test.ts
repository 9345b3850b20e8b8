import { describeRule } from "../../vitest/describe-rule.js";
import { uniqueRecords } from "./unique-records.js";

const RECORD = { start: 5, end: 9, correlation_id: 1 };
const OTHER = { ...RECORD, start: 20, end: 30 };
const copiedBy = (name) => ({ hip_api: [{ name, correlation_id: 1 }], memory_copy: [RECORD, RECORD] });

describeRule(uniqueRecords, {
  valid: [
    { name: "the pieces of one copy", records: { memory_copy: [OTHER, RECORD] } },
    {
      name: "one instant, two addresses",
      records: { memory_allocation: ["0x1", "0x2"].map((address) => ({ ...RECORD, address })) },
    },
    { name: "a batch of copies", records: copiedBy("hipMemcpyBatchAsync") },
  ],
  invalid: [
    {
      name: "an allocation, rows apart",
      records: { memory_allocation: [RECORD, OTHER, RECORD] },
      findings: [{ message: "the same in every field", at: { line: 3 } }],
    },
    {
      name: "a kernel without a dispatch id",
      formats: { perfetto: { kernel_dispatch: [RECORD, RECORD] } },
      findings: ["the same"],
    },
    { name: "a copy", records: copiedBy("hipMemcpy"), findings: [/times included$/] },
    {
      name: "a copy without its call",
      records: { memory_copy: [RECORD, RECORD] },
      status: "warned",
      findings: ["only a batch"],
    },
  ],
});
