export { type Catalogue, diffCatalogues } from "../counters/catalogue/catalogue.js";
export type { Counter, CounterKind } from "../counters/catalogue/counter.js";
export type { Difference, ExpectedCounter } from "../counters/catalogue/diff.js";
export { loadCatalogue } from "../counters/catalogue/load.js";
export { CatalogueError, ExpressionError } from "../counters/errors.js";
export {
  type CounterInput,
  type CounterRecord,
  type EvaluateOptions,
  evaluate,
} from "../counters/evaluate.js";
export type { Dialect } from "../counters/expression/syntax.js";
export type { SpmOptions, SpmSample } from "../counters/spm/decode.js";
export type { RuleFinding } from "./check-files.js";
export { type LintFinding, lintCatalogue } from "./lint.js";
export { decodeSpm, type SpmDump, SpmError, type SpmTotals, spmSamples } from "./spm.js";
