import type { Frame } from "../../formula/fields/frame.js";
import type { Formula } from "../../formula/formula.js";
import { canonical, showValue, type Value } from "../../formula/value.js";
import { groupBy } from "../../support/group-by.js";
import { listFew } from "../../support/wording.js";
import { MAX_LISTED } from "./condition.js";
import { Figures, type Tally } from "./tallies.js";

/** What groups are compared by: a figure, or the different values of a column. */
export class Trait implements Tally {
  private readonly figures: Figures | undefined;
  private readonly seen = new Set<Value>();

  constructor(private readonly formula: Formula) {
    this.figures = formula.inputs[0]!.aggregate && new Figures(formula);
  }

  add(frame: Frame, row: number): void {
    if (this.figures) this.figures.add(frame, row);
    else this.seen.add(canonical(frame.reader(this.formula)(row)));
  }

  values(): Set<Value> {
    return this.figures ? new Set([canonical(this.figures.read(this.formula))]) : this.seen;
  }

  differenceFrom(usual: Trait, usualGroup: string): string {
    const { text } = this.formula;
    const [own, others] = [this.values(), usual.values()];
    const onlyIn = (a: Set<Value>, b: Set<Value>) =>
      listFew(
        [...a].filter((value) => !b.has(value)).map((value) => showValue(value, text)),
        MAX_LISTED,
      );
    const [extra, lacking] = [onlyIn(own, others), onlyIn(others, own)];
    if (this.figures) return `${text} is ${extra}, but ${lacking} for ${usualGroup}`;
    const differences = [lacking && `lacks ${text} ${lacking}`, extra && `has ${text} ${extra}`];
    return `unlike ${usualGroup}, it ${differences.filter(Boolean).join(" and ")}`;
  }
}

/** The members whose trait is the commonest one, and all the others. */
export function splitByTrait<T>(
  members: readonly T[],
  traitOf: (member: T) => Trait,
): { usual: T[]; odd: T[] } {
  const alike = groupBy(members, (member) =>
    JSON.stringify([...traitOf(member).values()].map(String).sort()),
  );
  const [usual = [], ...odd] = alike.sort((a, b) => b.length - a.length);
  return { usual, odd: odd.flat() };
}
