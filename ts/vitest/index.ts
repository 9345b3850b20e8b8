import "./matchers.js";

export { describeRule, type RuleCase, type RuleCases } from "./describe-rule.js";
export { type DescribeRunOptions, describeRun } from "./describe-run.js";
export { describeSpec } from "./describe-spec.js";
