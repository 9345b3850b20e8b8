export { validateCausal } from "./causal.js";
export type { CausalOptions, PerfettoOptions, Prediction, RocpdOptions, TimemoryOptions } from "./options.js";
export { validatePerfetto } from "./perfetto.js";
export { validateRocpd } from "./rocpd.js";
export { validateTimemory } from "./timemory.js";
export type { Validation, ValidationFailure } from "./validation.js";
