export { formatTestResult } from "./format.js";
export type { HostFacts } from "./host.js";
export { defineSpec } from "./spec/read.js";
export type { SpecDefinition } from "./spec/schema.js";
export { openSpec, type Selection, type Spec, type SpecOptions } from "./spec.js";
export type { PlannedTest } from "./test-plan.js";
export type { TestResult } from "./verdict.js";
