export { describeRule, type RuleCase, type RuleCases } from "./describe-rule.js";
