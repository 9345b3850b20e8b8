import type { Breach, Check } from "./check.js";

/**
 * The checks of one stage. Nearly all compare a sum with a product, and nearly every dispatch obeys them. Those are
 * screened in one loop over flat arrays, which is ten times as fast as asking each check.
 */
export class Checklist {
  /** How many comparisons the last dispatch had the counters for. */
  compared = 0;
  private readonly breaches: Breach[] = [];
  private readonly unscreened: Check[] = [];
  /** The check of each comparison. */
  private readonly owners: Check[] = [];
  /** For each comparison: its three slots on the right, the number of its terms, and their slots. */
  private readonly slots: Int32Array;
  /** For each comparison: its factor, tolerance and slack, and whether it has a floor and a ceiling. */
  private readonly figures: Float64Array;

  constructor(
    readonly checks: readonly Check[],
    private readonly values: Float64Array,
  ) {
    const [slots, figures]: [number[], number[]] = [[], []];
    for (const check of checks) {
      const { subjects, parts, right } = check.binding;
      const sums = subjects?.map((slot) => [slot]) ?? (parts && [parts.slots]);
      if (!sums || !right.product) {
        this.unscreened.push(check);
        continue;
      }
      const { factor, first, second, divisor } = right.product;
      const hasFloor = check.hasFloor && (!parts || parts.slots.length === parts.terms);
      for (const terms of sums) {
        this.owners.push(check);
        slots.push(first, second, divisor, terms.length, ...terms);
        // Equality fails a strict comparison, so the screen stops just short of it.
        const short = check.isStrict ? 1e-9 : 0;
        figures.push(
          factor,
          check.tolerance - short,
          check.slack - short,
          Number(hasFloor),
          Number(check.hasCeiling),
        );
      }
    }
    this.slots = Int32Array.from(slots);
    this.figures = Float64Array.from(figures);
  }

  /** The breaches of the current dispatch, in an array that is reused. */
  judge(): readonly Breach[] {
    const { slots, figures, values, owners, breaches, unscreened } = this;
    if (breaches.length > 0) breaches.length = 0;
    let compared = 0;
    let asked: Check | undefined;
    for (let index = 0, at = 0, figure = 0; index < owners.length; index++, figure += 5) {
      const bound =
        (figures[figure]! * values[slots[at]!]! * values[slots[at + 1]!]!) / values[slots[at + 2]!]!;
      const terms = slots[at + 3]!;
      let sum = 0;
      at += 4;
      for (const end = at + terms; at < end; at++) sum += values[slots[at]!]!;
      const excess = sum - bound;
      if (Number.isNaN(excess)) {
        // The terms that are there may still be too many.
        if (terms === 1 || Number.isNaN(bound)) continue;
      } else {
        compared++;
        const margin = Math.abs(bound) * figures[figure + 1]! + figures[figure + 2]!;
        if (
          (figures[figure + 3] === 0 || -excess <= margin) &&
          (figures[figure + 4] === 0 || excess <= margin)
        )
          continue;
      }
      if (owners[index] === asked) continue;
      asked = owners[index]!;
      asked.judge(breaches);
    }
    for (let index = 0; index < unscreened.length; index++) compared += unscreened[index]!.judge(breaches);
    this.compared = compared;
    return breaches;
  }

  /** The same without the screen, after which each check knows whether it vouches for its counters. */
  judgeEach(): readonly Breach[] {
    this.breaches.length = 0;
    for (const check of this.checks) check.judge(this.breaches);
    return this.breaches;
  }
}
