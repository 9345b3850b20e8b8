import { CPU, GPU } from "../../testing/agents.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { directionAgents } from "./direction-agents.js";

const copied = (direction: string, from: string, to: string) => ({
  agent: [CPU, GPU, { ...GPU, node_id: 2, logical_node_id: 2 }],
  memory_copy: [{ operation: `MEMORY_COPY_${direction}`, src_agent_label: from, dst_agent_label: to }],
});

describeRule(directionAgents, {
  valid: [
    { name: "host to device", records: copied("HOST_TO_DEVICE", "0", "1") },
    { name: "device to device", records: copied("DEVICE_TO_DEVICE", "1", "1") },
    { name: "one GPU as both agents, as under OpenMP", records: copied("DEVICE_TO_HOST", "1", "1") },
  ],
  invalid: [
    {
      name: "a bare direction, as ROCm 6.2 writes it",
      records: {
        agent: [CPU, GPU],
        memory_copy: [{ operation: "DEVICE_TO_HOST", src_agent_label: "0", dst_agent_label: "1" }],
      },
      findings: ["its source, agent 0, is a CPU"],
    },
    {
      name: "another GPU as host",
      records: copied("HOST_TO_DEVICE", "1", "2"),
      status: "warned",
      findings: [{ message: "its source, agent 1, is a GPU", at: { line: 1 } }],
    },
    {
      name: "a direction that is reversed",
      records: copied("HOST_TO_DEVICE", "1", "0"),
      findings: ["its source, agent 1, is a GPU"],
    },
    {
      name: "a CPU as device",
      records: copied("HOST_TO_DEVICE", "0", "0"),
      findings: ["its destination, agent 0, is a CPU"],
    },
  ],
});
