import type { Gate, GatedResource, KernelGate } from "../../engine/config/gate.js";
import { fits } from "./names.js";

/** In percent. */
const DEFAULTS = { threshold: 3, minShare: 0.25 };

/** What holds for one kernel. Amounts are fractions. */
export interface Limits {
  threshold: number;
  minShare: number;
  counters: ReadonlyMap<string, number>;
  failOn: readonly GatedResource[];
  isIgnored: boolean;
  /** Its time is judged by a setting of its own, and so not again as part of the whole. */
  isApart: boolean;
}

/** Later gates add to the counters and kernels of earlier ones, and replace their other settings. */
export function mergeGates(gates: readonly (Gate | undefined)[]): Gate {
  const entries = (key?: "counters" | "kernels") =>
    Object.fromEntries(
      gates
        .flatMap((gate) => Object.entries((key ? gate?.[key] : gate) ?? {}))
        .filter(([, value]) => value != null),
    );
  return { ...entries(), counters: entries("counters"), kernels: entries("kernels") };
}

/** Without names, the limits of all kernels together. */
export function limitsOf(gate: Gate, names: readonly string[] = []): Limits {
  const fitting = Object.entries(gate.kernels ?? {})
    .filter(([pattern]) => names.some((name) => fits(pattern, name)))
    .map(([, own]) => own);
  const isIgnored = fitting.at(-1) === "ignore";
  const own = fitting.map(
    (one): KernelGate => (typeof one === "number" ? { threshold: one } : one === "ignore" ? {} : one),
  );
  const { threshold = DEFAULTS.threshold, counters = {}, failOn = [] } = mergeGates([gate, ...own]);
  const hasOwnThreshold = own.some((one) => one.threshold !== undefined);
  return {
    threshold: threshold / 100,
    // A kernel that has a threshold of its own matters, however small it is.
    minShare: hasOwnThreshold ? 0 : (gate.minShare ?? DEFAULTS.minShare) / 100,
    counters: new Map(isIgnored ? [] : Object.entries(counters).map(([name, limit]) => [name, limit / 100])),
    failOn: isIgnored ? [] : [failOn].flat(),
    isIgnored,
    isApart: isIgnored || hasOwnThreshold,
  };
}
