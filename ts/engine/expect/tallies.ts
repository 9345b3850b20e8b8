import { AGGREGATES, type Fold } from "../../formula/aggregates.js";
import type { Frame } from "../../formula/fields/frame.js";
import type { Formula, Reader } from "../../formula/formula.js";
import { canonical, showValue, type Value } from "../../formula/value.js";
import { ValueSets } from "../../formula/value-sets.js";
import type { Location } from "../../model/location.js";
import type { Row } from "../../model/table.js";
import { list } from "../../support/wording.js";
import type { Matcher } from "./condition.js";

/** One part of a test. `shown` are the values that explain its failure. */
export interface Clause {
  subject: Formula;
  matcher: Matcher;
  shown: Formula[];
  /** What the formula computes from those, and then compares. */
  computed?: readonly Formula[];
  expected: string;
}

/** How a check speaks of a record, or of a group as a whole. */
export interface Complaints {
  ofRecord(message: string, at: Row | Location): void;
  ofGroup(group: number, message: string): void;
}

/** One assertion on all groups, which are numbered. It sees each record once and keeps none, so it can outlive a run. */
export interface Tally {
  add(group: number, frame: Frame, row: number): void;
  finish?(group: number): void;
}

export type Check = (complaints: Complaints) => Tally;

function meets({ matcher }: Clause, value: Value): boolean {
  return value !== undefined && matcher.test(value);
}

export function firstUnmet(clauses: readonly Clause[], frame: Frame, row: number): Clause | undefined {
  for (const clause of clauses) if (!meets(clause, frame.reader(clause.subject)(row))) return clause;
  return undefined;
}

function stated({ text }: Formula, value: Value): string {
  return `${text} is ${showValue(value, text)}`;
}

function explain({ shown, computed = [], expected }: Clause, read: (formula: Formula) => Value): string {
  const state = (formulas: readonly Formula[]) =>
    list(formulas.map((formula) => stated(formula, read(formula))));
  return `${state(shown)}, expected ${expected}${computed.length > 0 ? `, but ${state(computed)}` : ""}`;
}

export function eachCheck(clauses: readonly Clause[]): Check {
  return (complaints) => ({
    add(_, frame, row) {
      const unmet = firstUnmet(clauses, frame, row);
      if (unmet)
        complaints.ofRecord(
          explain(unmet, (formula) => frame.reader(formula)(row)),
          frame.subject(row),
        );
    },
  });
}

/** The aggregates in a formula. */
export class Figures implements Tally {
  private readonly folds: { text: string; of: Formula | undefined; fold: Fold }[];

  constructor({ inputs }: Formula) {
    this.folds = inputs.map(({ text, aggregate }) => ({
      text,
      of: aggregate!.of,
      fold: AGGREGATES[aggregate!.name]!.start(aggregate!.percent),
    }));
  }

  add(group: number, frame: Frame, row: number): void {
    for (const { of, fold } of this.folds) {
      const value = of ? frame.reader(of)(row) : true;
      if (value !== undefined) fold.add(group, value);
    }
  }

  /** Reads a formula of these aggregates, for the group of a number. */
  reader(formula: Formula): Reader {
    return formula.bind((input) => this.folds.find(({ text }) => text === input.text)!.fold.result);
  }
}

export function totalCheck(clause: Clause): Check {
  return (complaints) => {
    const figures = new Figures(clause.subject);
    const read = figures.reader(clause.subject);
    return {
      add: (group, frame, row) => figures.add(group, frame, row),
      finish(group) {
        if (meets(clause, read(group))) return;
        complaints.ofGroup(
          group,
          explain(clause, (formula) => figures.reader(formula)(group)),
        );
      },
    };
  };
}

/** Every item is matched by some value and, if `isExact`, every value by some item. */
export function setCheck(subject: Formula, items: readonly Matcher[], isExact: boolean): Check {
  const plain = new Map(items.map((item) => [item.only, item]));
  const patterns = items.filter(({ only }) => only === undefined);
  plain.delete(undefined);
  const wanted = [...plain.values(), ...patterns];
  return (complaints) => {
    const [seen, matched] = [new ValueSets(), new ValueSets()];
    const matchedCounts: number[] = [];
    return {
      add(group, frame, row) {
        if (!isExact && matchedCounts[group] === wanted.length) return;
        const value = canonical(frame.reader(subject)(row));
        if (isExact && !seen.add(group, value)) return;
        const matching = value === undefined ? [] : patterns.filter((item) => item.test(value));
        if (plain.has(value)) matching.push(plain.get(value)!);
        for (const { text } of matching)
          if (matched.add(group, text)) matchedCounts[group] = (matchedCounts[group] ?? 0) + 1;
        if (!isExact || matching.length > 0) return;
        complaints.ofRecord(
          `${stated(subject, value)}, which is not in the expected set`,
          frame.subject(row),
        );
      },
      finish(group) {
        const found = matched.of(group);
        for (const { text } of wanted)
          if (!found.has(text))
            complaints.ofGroup(group, `there is no record whose ${subject.text} is ${text}`);
      },
    };
  };
}

const DIFFERS = -1;

/** Only the first difference is reported, as the rest follows from it. */
export function sequenceCheck(subject: Formula, items: readonly Matcher[], repeats: boolean): Check {
  return (complaints) => {
    const positions: number[] = [];
    return {
      add(group, frame, row) {
        const position = positions[group] ?? 0;
        if (position === DIFFERS) return;
        const item = items[repeats ? position % items.length : position];
        const value = frame.reader(subject)(row);
        const fits = value !== undefined && item?.test(value);
        positions[group] = fits ? position + 1 : DIFFERS;
        if (fits) return;
        const expected = item?.text ?? "its end";
        const message = `${stated(subject, value)} at place ${position + 1} of the sequence, expected ${expected}`;
        complaints.ofRecord(message, frame.subject(row));
      },
      finish(group) {
        const position = positions[group] ?? 0;
        if (position === DIFFERS || repeats || position >= items.length) return;
        complaints.ofGroup(
          group,
          `the sequence ends after ${position} of ${items.length}, expected ${items[position]!.text} next`,
        );
      },
    };
  };
}
