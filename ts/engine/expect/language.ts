import type { Selectable } from "../../formula/fields/field.js";
import type { Format } from "../../model/format.js";

type Scalar = string | number | bigint | boolean;
type OneOrMore<T> = T | readonly T[];

/** All that are given must hold. A number may be text, such as `"0.8s"` or `"18446744073709551615"`. */
export interface Bounds {
  min?: Scalar | undefined;
  max?: Scalar | undefined;
  above?: Scalar | undefined;
  below?: Scalar | undefined;
  multipleOf?: Scalar | undefined;
  /** A regular expression (RE2) that is searched for. */
  matches?: string | undefined;
  not?: Condition | undefined;
}

/** On one value: it equals this, it is within these bounds, or it meets one of this list. */
export type Condition = OneOrMore<Scalar | Bounds>;

/** A formula that is true, or conditions by column. Of a list, all must hold. */
export type Test = OneOrMore<string | { readonly [column: string]: Condition }>;

type Items = readonly (Scalar | Bounds)[];

export interface Assertions {
  /** The assertions hold for each group of records that agree in these columns. */
  per?: OneOrMore<string> | undefined;
  count?: Condition | undefined;
  each?: Test | undefined;
  /** A test of figures such as `sum(duration)`. */
  total?: Test | undefined;
  /** The different values of a column are exactly these. */
  set?: { readonly [column: string]: Items } | undefined;
  /** The different values of a column are at least these. */
  includes?: { readonly [column: string]: Items } | undefined;
  sequence?: { readonly [column: string]: Items | { repeat: Items } } | undefined;
  /** Every group has the same figure, or the same set of values in a column. */
  same?: OneOrMore<string> | undefined;
  /** Assertions, or just a count, by the value of the `per` column. */
  groups?: { readonly [value: string]: number | Assertions } | undefined;
  /** Whether there may be groups that `groups` does not list. */
  others?: "allowed" | "forbidden" | undefined;
  /** Finding no record is no fault. */
  optional?: boolean | undefined;
}

/** What a workload's profile should hold: a choice of records, and assertions on them. */
export interface Expectation extends Assertions {
  select: OneOrMore<Selectable>;
  where?: Test | undefined;
  /** By default, the richest format that has the columns. */
  format?: Format | undefined;
  /** `job` takes the records of all runs together. */
  scope?: "run" | "job" | undefined;
  /** The column that orders a `sequence`; by default, time. */
  order?: string | undefined;
  /** The user's reason, shown with a failure. */
  description?: string | undefined;
}
