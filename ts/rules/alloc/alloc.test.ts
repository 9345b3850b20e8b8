import { describeRule } from "../../vitest/describe-rule.js";
import { fields } from "./fields.js";

const allocation = {
  operation: "MEMORY_ALLOCATION_ALLOCATE",
  agent_label: "0",
  bytes: 8,
  address: "0x00007F00",
};
const free = { operation: "MEMORY_ALLOCATION_VMEM_FREE", bytes: 0, address: "0x0" };

describeRule(fields, {
  valid: [{ name: "a leak and a null free", records: { memory_allocation: [allocation, free] } }],
  invalid: [
    {
      name: "each field wrong",
      records: {
        memory_allocation: [
          { ...allocation, address: "1234" },
          { ...allocation, agent_label: undefined },
          { ...free, bytes: 8 },
        ],
      },
      findings: ["not hexadecimal", "names no agent", { message: "a free has size 8", at: { line: 3 } }],
    },
  ],
});
