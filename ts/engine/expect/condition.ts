import { demand, type Formula } from "../../formula/formula.js";
import { ARITHMETIC, ORDERINGS } from "../../formula/operators.js";
import { searcher } from "../../formula/search.js";
import { asType, canonical, Misuse, showValue, type Value } from "../../formula/value.js";
import type { Int } from "../../model/int.js";
import { list, listFew } from "../../support/wording.js";
import type { Bounds, Condition } from "./language.js";

/** A condition, ready for values that are not missing. */
export interface Matcher {
  /** Reads well after "expected". */
  readonly text: string;
  /** The one value that meets it, if it is that simple. */
  readonly only?: Value;
  test(value: Value): boolean;
}

export const MAX_LISTED = 8;

const LIMITS = {
  min: { words: "at least", holds: ORDERINGS[">="]! },
  above: { words: "above", holds: ORDERINGS[">"]! },
  max: { words: "at most", holds: ORDERINGS["<="]! },
  below: { words: "below", holds: ORDERINGS["<"]! },
  multipleOf: { words: "a multiple of", holds: (a: Int, b: Int) => ARITHMETIC["%"](a, b) === 0 },
};

function within(bounds: Bounds, subject: Formula): Matcher {
  const parts: Matcher[] = [];
  const limits: Record<string, Int> = {};
  for (const [key, { words, holds }] of Object.entries(LIMITS)) {
    const given = bounds[key as keyof typeof LIMITS];
    if (given === undefined) continue;
    const limit = asType(given, demand("number", subject).type, subject.text) as Int;
    limits[key] = limit;
    parts.push({
      text: `${words} ${showValue(limit, subject.text)}`,
      test: (value) => holds(value as Int, limit),
    });
  }
  if ((limits.min ?? limits.above)! > (limits.max ?? limits.below)!) {
    throw new Misuse(`nothing is ${list(parts.map(({ text }) => text))}`);
  }
  if (bounds.matches !== undefined) {
    demand("text", subject);
    const search = searcher(bounds.matches);
    parts.push({ text: `a match of ${showValue(bounds.matches)}`, test: (value) => search(value as string) });
  }
  if (bounds.not !== undefined) {
    const refused = matcherOf(bounds.not, subject);
    parts.push({ text: `anything but ${refused.text}`, test: (value) => !refused.test(value) });
  }
  if (parts.length === 1) return parts[0]!;
  return {
    text: list(parts.map(({ text }) => text)),
    test: (value) => parts.every((part) => part.test(value)),
  };
}

function anyOf(choices: readonly Matcher[]): Matcher {
  const values = new Set(choices.map(({ only }) => only));
  const others = choices.filter(({ only }) => only === undefined);
  return {
    text: listFew(
      choices.map(({ text }) => text),
      MAX_LISTED,
      "or",
    ),
    test: (value) => values.has(canonical(value)) || others.some((choice) => choice.test(value)),
  };
}

export function matcherOf(condition: Condition, subject: Formula): Matcher {
  if (Array.isArray(condition)) return anyOf(condition.map((choice) => matcherOf(choice, subject)));
  if (typeof condition === "object") return within(condition as Bounds, subject);
  const only = asType(condition, subject.type, subject.text);
  return { text: showValue(only, subject.text), only, test: (value) => canonical(value) === only };
}
