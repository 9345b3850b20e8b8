import * as z from "zod/mini";
import { demand, type Formula, PURE_FUNCTIONS } from "../../../formula/formula.js";
import { parseIn } from "../../../formula/parser.js";
import { Misuse } from "../../../formula/value.js";
import type { Severity } from "../../../model/report.js";
import { offer } from "../../../support/suggest.js";
import { FACTS } from "./facts.js";

/** A relation that the counters of every dispatch obey. */
export interface Law {
  /** A formula. If it compares a sum of counters by `<=` or `==`, terms that were not collected are left out. */
  holds: string;
  reason: string;
  /** Counters, in which `*` is any text. `holds` then compares `value`, which is each of them in turn. */
  each?: readonly string[] | undefined;
  when?: string | undefined;
  /** Beginnings of the names of those where it holds, and of those where it does not. */
  architectures?: readonly string[] | undefined;
  except?: readonly string[] | undefined;
  /** A share of the right side. */
  tolerance?: number | undefined;
  /** Allowed on top of that, whatever the size of the counts. */
  slack?: number | undefined;
  /** The tolerance for counters of different passes. False if it says nothing of them. */
  acrossPasses?: number | false | undefined;
  severity?: Severity | undefined;
}

/** Laws by their names. */
export type Laws<L extends Law = Law> = Readonly<Record<string, L>>;

const SUBJECT = "value";
const COMPARISONS = ["==", "<=", "<", ">=", ">"];

/** Facts are in lower case, and every counter has a capital. */
export function isCounterName(name: string): boolean {
  return /[A-Z]/.test(name);
}

function typeOf(name: string): "number" {
  if (isCounterName(name) || name === SUBJECT || FACTS.includes(name)) return "number";
  throw new Misuse(`"${name}" is no counter, and no fact of a dispatch${offer(name, FACTS)}`);
}

const parsed = new Map<string, Formula>();

export function parseTruth(text: string): Formula {
  if (!parsed.has(text))
    parsed.set(text, demand("truth", parseIn(text, { typeOf, functions: PURE_FUNCTIONS }, "record")));
  return parsed.get(text)!;
}

/** The two sides of a formula that a tolerance can widen. */
export function sidesOf({ sides }: Formula): Formula["sides"] {
  return sides?.left.type === "number" && COMPARISONS.includes(sides.operator) ? sides : undefined;
}

/** Throws `Misuse` unless the law can be judged. */
export function vetLaw({ holds, each, when, tolerance, slack }: Law): void {
  const formula = parseTruth(holds);
  const sides = sidesOf(formula);
  const names = [...formula.inputs, ...(when ? parseTruth(when).inputs : [])].map(({ text }) => text);
  const subjects = names.filter((name) => name === SUBJECT).length;
  if (each && (subjects !== 1 || sides?.left.text !== SUBJECT))
    throw new Misuse(`with "each", the law compares ${SUBJECT} with a bound, as in "${SUBJECT} <= 100"`);
  if (!each && subjects > 0) throw new Misuse(`${SUBJECT} needs "each", a list of counters`);
  if (!each && !formula.inputs.some(({ text }) => isCounterName(text)))
    throw new Misuse(`${holds} names no counter`);
  if (!sides && (tolerance || slack))
    throw new Misuse("a tolerance needs a law that is one comparison of numbers");
}

const amount = z.number().check(z.nonnegative());
const architectures = z.optional(z.array(z.string()));

/** What a config says of a law: all of a new one, or the changes to a built-in one. */
export const lawChanges = z.strictObject({
  holds: z.optional(z.string()),
  reason: z.optional(z.string()),
  each: z.optional(
    z.array(z.string().check(z.regex(/^[\w*]+$/, "a counter's name is needed, in which * is any text"))),
  ),
  when: z.optional(z.string()),
  architectures,
  except: architectures,
  tolerance: z.optional(amount),
  slack: z.optional(amount),
  acrossPasses: z.optional(z.union([amount, z.literal(false)])),
  severity: z.optional(z.enum(["error", "warning", "off"])),
});
