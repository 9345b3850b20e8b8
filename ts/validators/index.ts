export type {
  CausalOptions,
  PerfettoOptions,
  Prediction,
  RocpdOptions,
  TimemoryOptions,
} from "../rules/validate/options.js";
export { validateCausal } from "./causal.js";
export { validatePerfetto } from "./perfetto.js";
export { validateRocpd } from "./rocpd.js";
export type { Validation, ValidationFailure } from "./script.js";
export { validateTimemory } from "./timemory.js";
