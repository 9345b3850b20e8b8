export { check } from "./engine/check.js";
export type { Config } from "./engine/config/schema.js";
export type { Expectation } from "./engine/expect/language.js";
export { type FileSummary, type Inspection, inspect } from "./engine/inspect.js";
export type { CheckOptions } from "./engine/options.js";
export { openPasses, type Passes } from "./engine/passes/open-passes.js";
export type { RuleId } from "./engine/rule-ids.js";
export { openRun, openRuns, type Run } from "./engine/run.js";
export type { Column } from "./model/column.js";
export type { Domain } from "./model/domains/index.js";
export type { ProfileFile } from "./model/file.js";
export type { Location } from "./model/location.js";
export type { Profile } from "./model/profile.js";
export type {
  Aspect,
  AspectVerdict,
  Finding,
  Report,
  RuleResult,
  RunReport,
  Severity,
  Status,
} from "./model/report.js";
export type { ProfileRecord, Table } from "./model/table.js";
export { formatReport, type ReportFormat } from "./reporters/index.js";
export { defineRule, type Rule, type RuleContext, type Violation } from "./rules/rule.js";
export type { Comparison } from "./summary/comparison.js";
export { compare, summarize } from "./summary/index.js";
export type { CompareOptions, SummaryOptions } from "./summary/options.js";
export { formatComparison, formatSummary } from "./summary/report/index.js";
export type { Summary } from "./summary/summary.js";
export { UsageError } from "./support/errors.js";
