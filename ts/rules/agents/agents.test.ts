import { CPU, GPU } from "../../testing/agents.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { logicalIds } from "./logical-ids.js";
import { references } from "./references.js";
import { typeResources } from "./type-resources.js";

describeRule(logicalIds, {
  valid: [{ name: "any order", records: { agent: [GPU, CPU] } }],
  invalid: [
    {
      name: "a gap",
      records: { agent: [CPU, { ...GPU, logical_node_id: 2 }] },
      findings: [{ message: "2 is outside 0 to 1", at: { line: 2 } }],
    },
    {
      name: "a repeat",
      records: { agent: [CPU, GPU, GPU] },
      findings: [{ message: "also an earlier agent's", at: { line: 3 } }],
    },
  ],
});

describeRule(typeResources, {
  valid: [
    {
      name: "a CPU, a GPU and a network card",
      records: { agent: [CPU, GPU, { ...CPU, agent_type: "NIC", cpu_cores_count: 0 }] },
    },
  ],
  invalid: [
    {
      name: "mixed up",
      records: {
        agent: [
          { ...CPU, simd_count: 4 },
          { ...GPU, max_waves_per_simd: 0 },
        ],
      },
      findings: [{ message: "a CPU has simd_count 4", at: { line: 1 } }, "a GPU has max_waves_per_simd 0"],
    },
  ],
});

const kernelsOn = (...labels: string[]) => ({
  agent: [CPU, GPU],
  kernel_dispatch: labels.map((agent_label) => ({ agent_label, kernel_id: 1 })),
});

describeRule(references, {
  valid: [
    { name: "each spelling", formats: { csv: kernelsOn("1", "Agent 1", "GPU 0", "Agent-1") } },
    {
      name: "absolute numbering",
      formats: { csv: { ...kernelsOn("Agent 5"), agent: [CPU, { ...GPU, node_id: 5 }] } },
    },
    {
      name: "a free without an agent",
      records: { agent: [CPU], memory_allocation: [{ operation: "MEMORY_ALLOCATION_FREE" }] },
    },
  ],
  invalid: [
    {
      name: "an unknown agent",
      formats: { csv: kernelsOn("Agent 1", "Agent 7") },
      findings: [{ message: '"Agent 7", which is not among', at: { line: 2 } }],
    },
    { name: "a kernel on a CPU", formats: { csv: kernelsOn("Agent 0") }, findings: ["is a CPU, not a GPU"] },
    {
      name: "a copy to nowhere",
      formats: { csv: { agent: [CPU], memory_copy: [{ src_agent_label: "0", dst_agent_label: "3" }] } },
      findings: ["dst agent"],
    },
  ],
  notApplicable: [
    {
      name: "no list of agents",
      formats: { csv: { kernel_dispatch: [{ agent_label: "1" }] } },
      reason: "lists the agents",
    },
  ],
});
