import { GPU } from "../../testing/agents.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { directionCall } from "./direction-call.js";
import { speed } from "./speed.js";

const copyOf = (direction, cells) => ({ name: `MEMORY_COPY_${direction}`, ...cells });
const at = (direction, rate) => copyOf(direction, { start: 1000, end: 2000, bytes: rate * 1000 });

describeRule(speed, {
  valid: [
    {
      name: "PCIe and HBM",
      records: { memory_copy: [at("HOST_TO_DEVICE", 60), at("DEVICE_TO_DEVICE", 4000)] },
    },
    {
      name: "an APU",
      records: {
        agent: [{ ...GPU, product_name: "AMD Instinct MI300A" }],
        memory_copy: [at("HOST_TO_DEVICE", 2000)],
      },
    },
  ],
  invalid: [
    {
      name: "past each limit",
      records: { memory_copy: [at("DEVICE_TO_HOST", 2000), at("DEVICE_TO_DEVICE", 20_000)] },
      findings: [{ message: "2000000 bytes in 1 µs, which is 2000 GB/s", at: { line: 1 } }, "20000 GB/s"],
    },
  ],
});

const calledBy = (name, direction) => ({
  hip_api: [{ name, correlation_id: 1 }],
  memory_copy: [copyOf(direction, { correlation_id: 1 })],
});

describeRule(directionCall, {
  valid: [
    { name: "as stated", records: calledBy("hipMemcpyHtoDAsync", "HOST_TO_DEVICE") },
    { name: "pinned memory", records: calledBy("hipMemcpyDtoH", "DEVICE_TO_DEVICE") },
  ],
  invalid: [
    {
      name: "the opposite",
      records: calledBy("hipMemcpyDtoH", "HOST_TO_DEVICE"),
      findings: [{ message: "against its call, hipMemcpyDtoH", at: { line: 1 } }],
    },
    {
      name: "through an HSA call",
      records: {
        hip_api: [{ name: "hipMemcpyHtoD", correlation_id: 1 }],
        hsa_api: [{ correlation_id: 2, ancestor_id: 1 }],
        memory_copy: [copyOf("DEVICE_TO_HOST", { correlation_id: 2 })],
      },
      findings: ["against its call, hipMemcpyHtoD"],
    },
  ],
  notApplicable: [
    { name: "a plain copy", records: calledBy("hipMemcpy", "HOST_TO_DEVICE"), reason: "states" },
  ],
});
