import { type Domain, TRACED } from "./domains/index.js";

/** The domain of a kind name such as `HIP_RUNTIME_API_EXT`, or of a statistics row such as `HIP_API` or ROCm 6.2's `MARKER`. */
export function domainOfKind(kind: string): Domain | undefined {
  return TRACED.find(([, { kinds }]) => kinds.test(kind))?.[0];
}

/** Marks and ranges are shown under their message, the other marker calls under their own name. */
export function carriesMessage(operation: string): boolean {
  return /^roctx(Mark|ThreadRange|ProcessRange|RangePush|RangeStart)A$/.test(operation);
}

export function isFree(operation: string): boolean {
  return operation.endsWith("_FREE");
}

export function isAllocation(operation: string): boolean {
  return /_ALLOC(ATE)?$/.test(operation);
}

/** `f(int) [clone .kd]` and `name.kd` are the symbols of `f(int)` and `name`. */
export function withoutKdSuffix(symbol: string): string {
  return symbol.replace(/( \[clone \.kd\]| \(\.kd\)|\.kd)$/, "");
}
