import type { Domain } from "../model/domains/index.js";
import { RELATIONS, type Relation } from "../model/passes/names.js";
import { UsageError } from "../support/errors.js";
import { offer } from "../support/suggest.js";
import type { Config } from "./config/schema.js";
import type { Expectation } from "./expect/language.js";
import type { RuleId } from "./rule-ids.js";
import type { Anything, LoadedConfig, Names } from "./spelling.js";

export interface CheckOptions {
  /** Ids or globs of the rules to run; by default, all. */
  rules?: Names<RuleId>;
  /** Ids or globs of rules to leave out. */
  skip?: Names<RuleId>;
  /** A warning fails too. */
  strict?: boolean;
  /** Domains that must have records in every run. */
  require?: Names<Domain>;
  /** The path of a YAML or JSON config file, or the same as an object. */
  config?: string | URL | Config | LoadedConfig;
  /** Expectations by name, as under `expect` in a config. Each is reported as `expect/NAME`. */
  expect?: Readonly<Record<string, Expectation | Anything>>;
  /** The counter catalogue that the profiler used, and then any files of extra counters. */
  catalogue?: string | readonly string[];
  /** How the runs relate, where no `pmc_N` or `pass_N` folder and no rocprofiler-compute workload shows it. */
  runsAre?: Relation;
  /** A ROCm release, such as "7.1": the files must have every column and section that it writes. */
  layout?: string;
  /** Adds to each run's report the data for the timelines and the kernel tables of the HTML report. */
  overview?: boolean;
}

// Not zod, which a check without a config does not load.
const KINDS = {
  "text or a list of texts": (value: unknown) => [value].flat().every((item) => typeof item === "string"),
  "passes, ranks or repeats": (value: unknown) => RELATIONS.includes(value as Relation),
  text: (value: unknown) => typeof value === "string",
  "true or false": (value: unknown) => typeof value === "boolean",
  "a path or keys with values": (value: unknown) => typeof value === "string" || typeof value === "object",
  "keys with values": (value: unknown) => typeof value === "object",
};

const OPTIONS: Record<keyof CheckOptions, keyof typeof KINDS> = {
  rules: "text or a list of texts",
  skip: "text or a list of texts",
  require: "text or a list of texts",
  strict: "true or false",
  config: "a path or keys with values",
  expect: "keys with values",
  catalogue: "text or a list of texts",
  runsAre: "passes, ranks or repeats",
  layout: "text",
  overview: "true or false",
};

/** Tests run without a type check, and a misspelt option would drop a demand without a word. */
export function refuseUnknownOptions(
  options: object,
  known: readonly string[],
  internal: readonly string[],
): void {
  if (typeof options !== "object" || options === null || Array.isArray(options))
    throw new UsageError("the options must be an object; give several paths as one list");
  const unknown = Object.keys(options).find((name) => !known.includes(name) && !internal.includes(name));
  if (unknown !== undefined) throw new UsageError(`there is no option "${unknown}"${offer(unknown, known)}`);
}

export function refuseBadOptions(options: CheckOptions, internal: readonly string[] = []): void {
  refuseUnknownOptions(options, Object.keys(OPTIONS), internal);
  for (const [name, kind] of Object.entries(OPTIONS)) {
    const value = options[name as keyof CheckOptions];
    if (value != null && !KINDS[kind](value)) throw new UsageError(`the option ${name} must be ${kind}`);
  }
}
