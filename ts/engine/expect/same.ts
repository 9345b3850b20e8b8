import type { Frame } from "../../formula/fields/frame.js";
import type { Formula } from "../../formula/formula.js";
import { canonical, showValue, type Value } from "../../formula/value.js";
import { ValueSets } from "../../formula/value-sets.js";
import { groupBy } from "../../support/group-by.js";
import { listFew } from "../../support/wording.js";
import { MAX_LISTED } from "./condition.js";
import { Figures, type Tally } from "./tallies.js";

/** What `same` compares groups by: a figure, or the different values of a column. */
export class Likeness implements Tally {
  private readonly figures: Figures | undefined;
  private readonly seen = new ValueSets();
  private readonly valuesOf: (group: number) => ReadonlySet<Value>;

  constructor(private readonly formula: Formula) {
    this.figures = formula.inputs[0]!.aggregate && new Figures(formula);
    const read = this.figures?.reader(formula);
    this.valuesOf = (group) => (read ? new Set([canonical(read(group))]) : this.seen.of(group));
  }

  add(group: number, frame: Frame, row: number): void {
    if (this.figures) this.figures.add(group, frame, row);
    else this.seen.add(group, canonical(frame.reader(this.formula)(row)));
  }

  /** A group of the commonest kind, and all the groups of other kinds. */
  split(groups: readonly number[]): { usual: number; odd: number[] } {
    const alike = groupBy(groups, (group) => JSON.stringify([...this.valuesOf(group)].map(String).sort()));
    const [usual, ...odd] = alike.sort((a, b) => b.length - a.length);
    return { usual: usual![0]!, odd: odd.flat() };
  }

  difference(group: number, usual: number, usualLabel: string): string {
    const { text } = this.formula;
    const [own, others] = [this.valuesOf(group), this.valuesOf(usual)];
    const onlyIn = (a: ReadonlySet<Value>, b: ReadonlySet<Value>) =>
      listFew(
        [...a].filter((value) => !b.has(value)).map((value) => showValue(value, text)),
        MAX_LISTED,
      );
    const [extra, lacking] = [onlyIn(own, others), onlyIn(others, own)];
    if (this.figures) return `${text} is ${extra}, but ${lacking} for ${usualLabel}`;
    const differences = [lacking && `lacks ${text} ${lacking}`, extra && `has ${text} ${extra}`];
    return `unlike ${usualLabel}, it ${differences.filter(Boolean).join(" and ")}`;
  }
}
