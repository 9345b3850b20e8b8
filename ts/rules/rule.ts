import type { $ZodType } from "zod/v4/core";
import type { Domain } from "../model/domains/index.js";
import type { Format } from "../model/format.js";
import type { Location } from "../model/location.js";
import type { Demand, Profile } from "../model/profile.js";
import type { Aspect, Severity } from "../model/report.js";
import type { ProfileRecord, Row, Table } from "../model/table.js";

export interface Violation {
  message: string;
  /** The records or places at fault. The report names the first record before the message. */
  at?: Row | Location | readonly (Row | Location)[];
  /** Overrides the rule's severity for this case. */
  severity?: Severity;
  /** How many violations this stands for, if not one. */
  count?: number;
  /** Overrides what the rule undermines, for this case. @internal */
  undermines?: readonly Aspect[];
  /** The counters that it puts in doubt. Without them, one that undermines `counters` means those of its records. */
  counters?: readonly string[];
  /** Set if those counters do not count at all. @internal */
  dead?: boolean;
  /** The same in an earlier release's words. It is never shown, but stored acceptances quote it. @internal */
  formerly?: Violation | undefined;
}

export interface RuleContext<Options = unknown> {
  readonly options: Options;
  readonly profile: Profile;
  /** Each record of a domain once, as a plain object, from the richest format. They count as examined. */
  records<D extends Domain>(domain: D): Iterable<ProfileRecord<D>>;
  /** The tables with records of these domains (by default, those the rule needs), in each of its formats. */
  tables(...domains: readonly Domain[]): Table[];
  /** Examines every row; `judge` returns what is wrong with one, if anything. */
  scan(table: Table, judge: (row: number) => string | Violation | undefined): void;
  /** Counts records that were examined by other means than `records` and `scan`. */
  examine(count: number): void;
  report(violation: Violation): void;
  /** Replaces the result's one-line summary of its violations. */
  summarize(summary: string): void;
  /** Replaces the rule's hint with one that fits this run. */
  hint(hint: string): void;
  /** Says why the rule is not applicable, should it end without having examined anything. A `remedy` says how to get the check. */
  skip(reason: string, remedy?: string): void;
}

export interface Rule<Options = unknown> {
  /** `family/name`, in lower case. */
  readonly id: string;
  /** One sentence: what holds when the rule passes. */
  readonly description: string;
  /** The default is `error`. */
  readonly severity?: Severity;
  /** The usual cause of a violation, or the profiler flag that mends it. */
  readonly hint?: string;
  /** What cannot be relied on after a violation. */
  readonly undermines?: readonly Aspect[];
  /** A zod schema. It must accept `{}`, unless the rule is useless without options. */
  readonly options?: $ZodType<Options>;
  /** Without records of any of these domains, the rule is not applicable. */
  readonly needs?: readonly Domain[];
  /** The formats whose tables it judges; by default, all. */
  readonly formats?: readonly Format[];
  /** Rules whose failure would only be repeated here. If one fails, this one is not applicable. */
  readonly dependsOn?: readonly string[];
  /** Rules that see the same fault. If one that was chosen too fails, or warns and is a warning, this one is not applicable. @internal */
  readonly yieldsTo?: readonly string[];
  /** It judges the passes of a measurement together, whether or not they can be joined. @internal */
  readonly acrossPasses?: boolean;
  /** The id of a rule whose options in a config hold for this one too, unless it is given its own. @internal */
  readonly inheritsOptionsOf?: string;
  /** It runs only when its id is asked for, or a config names it or its family. @internal */
  readonly offByDefault?: boolean;
  /** What readers fill only on demand, and it needs with these options. @internal */
  reads?(options: Options): Demand[];
  /** Return a promise only to wait for something outside the profile. */
  check(context: RuleContext<Options>): void | Promise<void>;
}

/** Gives a rule its types. */
export function defineRule<Options = undefined>(rule: Rule<Options>): Rule<Options> {
  return rule;
}
