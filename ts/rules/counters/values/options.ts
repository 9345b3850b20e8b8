import * as z from "zod/mini";
import { Misuse } from "../../../formula/value.js";
import { didYouMean } from "../../../support/suggest.js";
import { tolerance } from "../../shared/tolerance.js";
import { DEFAULT_OVERHEAD_NS } from "./facts.js";
import { type Law, type Laws, lawChanges, vetLaw } from "./law.js";
import { LIMITS } from "./laws/limits.js";
import { RELATIONS } from "./laws/relations.js";

/** A counter past its own limit is blamed for that, and not for the relations that it breaks too. */
export const BUILT_IN_LAWS: Laws = { ...LIMITS, ...RELATIONS };

type Changes = z.infer<typeof lawChanges>;

/** Undefined if it is turned off. */
function changed(name: string, { severity, ...changes }: Changes): Law | undefined {
  const builtIn = Object.hasOwn(BUILT_IN_LAWS, name) ? BUILT_IN_LAWS[name] : undefined;
  const holds = changes.holds ?? builtIn?.holds;
  if (holds === undefined)
    throw new Misuse(`a new law needs "holds"${didYouMean(name, Object.keys(BUILT_IN_LAWS))}`);
  if (severity === "off") return undefined;
  const reason = changes.reason ?? builtIn?.reason ?? "the config demands it";
  return { ...builtIn, ...changes, holds, reason, ...(severity && { severity }) };
}

function vetAll({ value, issues }: z.core.ParsePayload<Record<string, Changes>>): void {
  for (const [name, changes] of Object.entries(value)) {
    try {
      const law = changed(name, changes);
      if (law) vetLaw(law);
    } catch (error) {
      if (!(error instanceof Misuse)) throw error;
      issues.push({ code: "custom", path: [name], message: error.message, input: changes });
    }
  }
}

export const lawOptions = z.strictObject({
  laws: z
    .optional(z.record(z.string(), lawChanges).check(vetAll))
    .check(z.describe("A team's own laws, and changes to the built-in ones, by name.")),
  overheadNs: tolerance(
    DEFAULT_OVERHEAD_NS,
    "How much longer than its kernel a counter may run, as the profiler starts it earlier.",
  ),
});

export type LawOptions = z.infer<typeof lawOptions>;

export const DEFAULT_OPTIONS: LawOptions = { overheadNs: DEFAULT_OVERHEAD_NS };

export function lawsOf({ laws = {} }: LawOptions): Laws {
  const all: Record<string, Law | undefined> = { ...BUILT_IN_LAWS };
  for (const [name, changes] of Object.entries(laws)) all[name] = changed(name, changes);
  return Object.fromEntries(Object.entries(all).filter(([, law]) => law)) as Laws;
}
