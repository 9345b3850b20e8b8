import { describeRule } from "../../vitest/describe-rule.js";
import { messageResolves } from "./message-resolves.js";

const marker_api = [
  { correlation_id: 1, operation: "roctxGetThreadId" },
  { correlation_id: 2, operation: "roctxMarkA" },
];

describeRule(messageResolves, {
  valid: [
    { name: "an empty message", records: { marker_api, marker_message: [{ correlation_id: 2, text: "" }] } },
  ],
  invalid: [
    {
      name: "no message",
      records: { marker_api },
      findings: [{ message: "no message for this roctxMarkA", at: { line: 2 } }],
    },
  ],
});
