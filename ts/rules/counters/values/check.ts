import type { Law } from "./law.js";

/** Doubles that were added in another order differ in their last bits. */
const ROUNDING = 1e-9;

/** Reads a number or a truth of the current dispatch. A number is NaN if it is not known. */
export type Read<T = number> = () => T;

/** `factor * first * second / divisor`, of which all but the factor are slots. */
export interface Product {
  factor: number;
  first: number;
  second: number;
  divisor: number;
}

/** One side of a comparison. `slots` are those of its counters. */
export interface Side {
  read: Read;
  /** In the spellings of the file. */
  text(): string;
  slots: readonly number[];
  /** The same as `read`, if it has that form. */
  product?: Product | undefined;
}

export interface Binding {
  name: string;
  law: Law;
  operator: string;
  /** Each is compared with the right side by itself. */
  subjects?: readonly number[];
  /** Their sum is the left side. `terms` says how many the whole sum has. */
  parts?: { slots: readonly number[]; terms: number };
  left?: Side;
  right: Side;
  when?: { read: Read<boolean>; slots: readonly number[] } | undefined;
  usesDuration: boolean;
  isAcrossPasses: boolean;
}

/** How one dispatch breaks a check. */
export interface Breach {
  check: Check;
  /** The counters of the left side that the dispatch has. */
  leftSlots: readonly number[];
  left: number;
  right: number;
}

/** Counts of different passes are each off by a little, whatever their size. */
const SLACK_ACROSS_PASSES = 10;

/** A law, bound to the slots of a table's counters in an array that holds one dispatch at a time. */
export class Check {
  /** Set if the dispatch was found to obey it, and it is an equation that vouches for its counters. */
  vouches = false;
  readonly tolerance: number;
  readonly slack: number;
  readonly hasFloor: boolean;
  readonly hasCeiling: boolean;
  readonly isStrict: boolean;

  constructor(
    readonly binding: Binding,
    private readonly values: Float64Array,
  ) {
    const { law, operator, isAcrossPasses } = binding;
    const { tolerance = 0, slack = 0 } = law;
    this.isStrict = operator.length === 1;
    this.hasFloor = !operator.startsWith("<");
    this.hasCeiling = !operator.startsWith(">");
    this.tolerance = isAcrossPasses ? Math.max(tolerance, toleranceAcrossPasses(law) || 0) : tolerance;
    this.slack = isAcrossPasses && slack > 1 ? slack * SLACK_ACROSS_PASSES : slack;
  }

  /** Adds to `breaches`, and returns how many comparisons the dispatch had the counters for. */
  judge(breaches: Breach[]): number {
    const { subjects, parts, left, right, when } = this.binding;
    const { values } = this;
    this.vouches = false;
    const bound = right.read();
    if (Number.isNaN(bound)) return 0;
    const margin = Math.abs(bound) * (this.tolerance + (this.isStrict ? 0 : ROUNDING)) + this.slack;
    let floor = this.hasFloor ? bound - margin : Number.NEGATIVE_INFINITY;
    const ceiling = this.hasCeiling ? bound + margin : Number.POSITIVE_INFINITY;
    if (subjects) {
      let compared = 0;
      for (let at = 0; at < subjects.length; at++) {
        const value = values[subjects[at]!]!;
        if (Number.isNaN(value)) continue;
        compared++;
        // The condition is asked last, as nearly every dispatch obeys without it.
        if (this.isOutside(value, floor, ceiling) && (!when || when.read()))
          breaches.push({ check: this, leftSlots: [subjects[at]!], left: value, right: bound });
      }
      return compared;
    }
    let sum = left ? left.read() : 0;
    let isWhole = true;
    if (parts) {
      let terms = 0;
      for (let at = 0; at < parts.slots.length; at++) {
        const value = values[parts.slots[at]!]!;
        if (Number.isNaN(value)) continue;
        sum += value;
        terms++;
      }
      isWhole = terms === parts.terms;
      if (terms === 0 || (!isWhole && !this.hasCeiling)) return 0;
      if (!isWhole) floor = Number.NEGATIVE_INFINITY;
    }
    if (Number.isNaN(sum)) return 0;
    if (!this.isOutside(sum, floor, ceiling)) this.vouches = isWhole && this.hasFloor && this.hasCeiling;
    else if (!when || when.read()) {
      const leftSlots = (left ?? parts!).slots.filter((slot) => !Number.isNaN(values[slot]));
      breaches.push({ check: this, leftSlots, left: sum, right: bound });
    }
    return 1;
  }

  private isOutside(value: number, floor: number, ceiling: number): boolean {
    return this.isStrict ? value <= floor || value >= ceiling : value < floor || value > ceiling;
  }
}

/** Counts of events repeat from pass to pass to about this share. */
const USUAL_ACROSS_PASSES = 0.1;

export function toleranceAcrossPasses({ acrossPasses }: Law): number | false {
  return acrossPasses ?? USUAL_ACROSS_PASSES;
}
