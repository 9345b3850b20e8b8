import { checkMethods } from "./check-methods.js";
import { jobMethods } from "./job-methods.js";
import type { Method } from "./rpc.js";
import { tableMethods } from "./table-methods.js";

const CORE: Record<string, Method> = { ...checkMethods, ...jobMethods, ...tableMethods };

/** A method named `family.name` is loaded when it is first called. */
const FAMILIES: Record<string, () => Promise<Record<string, Method>>> = {
  counters: async () => (await import("./counter-methods.js")).counterMethods,
  harness: async () => (await import("./spec-methods.js")).specMethods,
  summary: async () => (await import("./summary-methods.js")).summaryMethods,
  upstream: async () => (await import("./upstream-methods.js")).upstreamMethods,
  validators: async () => (await import("./validator-methods.js")).validatorMethods,
};

export async function findMethod(name: string): Promise<Method> {
  const [family, member] = name.split(".");
  const found = member ? (await FAMILIES[family!]?.())?.[member] : CORE[name];
  if (!found) throw new Error(`there is no method ${name}`);
  return found;
}
