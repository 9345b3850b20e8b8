export type { Catalogue, Counter, CounterKind } from "./catalogue/catalogue.js";
export { type Difference, diffCatalogues, type ExpectedCounter } from "./catalogue/diff.js";
export { loadCatalogue } from "./catalogue/load.js";
export { CatalogueError, ExpressionError, type RuleFinding, SpmError } from "./errors.js";
export { type CounterInput, type CounterRecord, type EvaluateOptions, evaluate } from "./evaluate.js";
export type { Dialect } from "./expression/syntax.js";
export type { LintFinding } from "./lint/findings.js";
export { lintCatalogue } from "./lint/lint.js";
export {
  decodeSpm,
  type SpmDump,
  type SpmOptions,
  type SpmSample,
  type SpmTotals,
  spmSamples,
} from "./spm/decode.js";
