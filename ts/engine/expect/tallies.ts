import { AGGREGATES, type Fold } from "../../formula/aggregates.js";
import type { Frame } from "../../formula/fields/frame.js";
import type { Formula } from "../../formula/formula.js";
import { canonical, showValue, type Value } from "../../formula/value.js";
import type { Location } from "../../model/location.js";
import type { Row } from "../../model/table.js";
import { list } from "../../support/wording.js";
import type { Matcher } from "./condition.js";

/** One part of a test. `shown` are the values that explain its failure. */
export interface Clause {
  subject: Formula;
  matcher: Matcher;
  shown: Formula[];
  expected: string;
}

/** How a check speaks of a record, or of the group as a whole. */
export interface Complaints {
  ofRecord(message: string, at: Row | Location): void;
  ofGroup(message: string): void;
}

/** One assertion on one group. It sees each record once and keeps none, so it can outlive a run. */
export interface Tally {
  add(frame: Frame, row: number): void;
  finish?(): void;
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

function explain({ shown, expected }: Clause, read: (formula: Formula) => Value): string {
  return `${list(shown.map((formula) => stated(formula, read(formula))))}, expected ${expected}`;
}

export function eachCheck(clauses: readonly Clause[]): Check {
  return (complaints) => ({
    add(frame, row) {
      const unmet = firstUnmet(clauses, frame, row);
      if (unmet)
        complaints.ofRecord(
          explain(unmet, (formula) => frame.reader(formula)(row)),
          frame.subject(row),
        );
    },
  });
}

/** The aggregates in a formula, for one group. */
export class Figures implements Tally {
  private readonly folds: { text: string; of: Formula | undefined; fold: Fold }[];

  constructor({ inputs }: Formula) {
    this.folds = inputs.map(({ text, aggregate }) => ({
      text,
      of: aggregate!.of,
      fold: AGGREGATES[aggregate!.name]!.start(),
    }));
  }

  add(frame: Frame, row: number): void {
    for (const { of, fold } of this.folds) {
      const value = of ? frame.reader(of)(row) : true;
      if (value !== undefined) fold.add(value);
    }
  }

  read = (formula: Formula): Value =>
    formula.bind((input) => this.folds.find(({ text }) => text === input.text)!.fold.result)(0);
}

export function totalCheck(clause: Clause): Check {
  return (complaints) => {
    const figures = new Figures(clause.subject);
    return {
      add: (frame, row) => figures.add(frame, row),
      finish() {
        if (!meets(clause, figures.read(clause.subject))) complaints.ofGroup(explain(clause, figures.read));
      },
    };
  };
}

/** Every item is matched by some value and, if `isExact`, every value by some item. */
export function setCheck(subject: Formula, items: readonly Matcher[], isExact: boolean): Check {
  const plain = new Map(items.map((item) => [item.only, item]));
  const patterns = items.filter(({ only }) => only === undefined);
  plain.delete(undefined);
  return (complaints) => {
    const seen = new Set<Value>();
    const unmatched = new Set([...plain.values(), ...patterns]);
    return {
      add(frame, row) {
        if (!isExact && unmatched.size === 0) return;
        const value = canonical(frame.reader(subject)(row));
        if (seen.has(value)) return;
        if (isExact) seen.add(value);
        const matched = value === undefined ? [] : patterns.filter((item) => item.test(value));
        if (plain.has(value)) matched.push(plain.get(value)!);
        for (const item of matched) unmatched.delete(item);
        if (!isExact || matched.length > 0) return;
        complaints.ofRecord(
          `${stated(subject, value)}, which is not in the expected set`,
          frame.subject(row),
        );
      },
      finish() {
        for (const { text } of unmatched)
          complaints.ofGroup(`there is no record whose ${subject.text} is ${text}`);
      },
    };
  };
}

/** Only the first difference is reported, as the rest follows from it. */
export function sequenceCheck(subject: Formula, items: readonly Matcher[], repeats: boolean): Check {
  return (complaints) => {
    let position = 0;
    let differs = false;
    return {
      add(frame, row) {
        if (differs) return;
        const item = items[repeats ? position % items.length : position];
        const value = frame.reader(subject)(row);
        position++;
        if (value !== undefined && item?.test(value)) return;
        differs = true;
        const expected = item?.text ?? "its end";
        const message = `${stated(subject, value)} at place ${position} of the sequence, expected ${expected}`;
        complaints.ofRecord(message, frame.subject(row));
      },
      finish() {
        if (differs || repeats || position >= items.length) return;
        complaints.ofGroup(
          `the sequence ends after ${position} of ${items.length}, expected ${items[position]!.text} next`,
        );
      },
    };
  };
}
