import type { Domain } from "./domains/index.js";

const KIND_PATTERNS: readonly [Domain, RegExp][] = [
  ["hip_api", /^HIP_\w*API(_EXT)?$/],
  ["hsa_api", /^HSA_\w*API(_EXT)?$/],
  ["marker_api", /^MARKER(_\w*API(_EXT)?)?$/],
  ["rccl_api", /^RCCL_API(_EXT)?$/],
  ["rocdecode_api", /^ROCDECODE_API(_EXT)?$/],
  ["rocjpeg_api", /^ROCJPEG_API(_EXT)?$/],
  ["kernel_dispatch", /^KERNEL_DISPATCH$/],
  ["memory_copy", /^MEMORY_COPY$/],
  ["memory_allocation", /^MEMORY_ALLOCATION$/],
  ["scratch_memory", /^SCRATCH_MEMORY$/],
];

/** The domain of a kind name such as `HIP_RUNTIME_API_EXT`, or of a statistics row such as `HIP_API` or ROCm 6.2's `MARKER`. */
export function domainOfKind(kind: string): Domain | undefined {
  return KIND_PATTERNS.find(([, pattern]) => pattern.test(kind))?.[0];
}

/** The domains whose records have a kind and an operation. */
export const TRACED_DOMAINS: readonly Domain[] = KIND_PATTERNS.map(([domain]) => domain);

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
