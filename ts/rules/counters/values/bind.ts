import type { Formula } from "../../../formula/formula.js";
import { parseNumber } from "../../../formula/value.js";
import { fitsPattern } from "../../../support/wildcards.js";
import { type Binding, Check, type Product, type Side, toleranceAcrossPasses } from "./check.js";
import { FACTS, restsOnDuration } from "./facts.js";
import { isCounterName, type Law, type Laws, parseTruth, sidesOf } from "./law.js";
import { INSTANCES_IN_TOTAL, SPELLINGS_AGREE } from "./laws/relations.js";
import { type CounterName, parseName } from "./names.js";

const NAME = /^[a-z_]\w*(\[\d+\])?$/i;
const PRODUCT = /^[\w.]+(\s*[*/]\s*[\w.]+)*$/;
/** So many instances are a whole XCC's, or a whole GPU's. */
const ENOUGH_INSTANCES = 16;

export type SharePass = (names: readonly string[]) => boolean;

/** What can be told of a law without parsing it, as most laws are about counters that a run lacks. */
interface Outline {
  families: readonly string[];
  listed: readonly string[];
}

const outlines = new WeakMap<Pick<Law, "each">, Outline>();

function outlineOf(law: Pick<Law, "each"> & { holds?: string }): Outline {
  if (!outlines.has(law)) {
    const words = law.holds?.match(/\w+/g) ?? [];
    outlines.set(law, {
      families: words.filter(isCounterName).map((name) => parseName(name).family),
      listed: law.each?.map((name) => parseName(name).family) ?? [],
    });
  }
  return outlines.get(law)!;
}

/** Whether a law's own words name the counter, as opposed to a pattern that happens to match it. */
export function isNamedIn(laws: Laws, { family }: CounterName): boolean {
  return Object.values(laws)
    .map(outlineOf)
    .some(({ families, listed }) => families.includes(family) || listed.includes(family));
}

function appliesTo({ architectures, except }: Law, architecture: string | undefined): boolean {
  const isAmong = (prefixes: readonly string[]) =>
    prefixes.some((prefix) => architecture?.startsWith(prefix));
  return (!architectures || isAmong(architectures)) && !(except && isAmong(except));
}

function countersOf(formula: Formula): string[] {
  return formula.inputs.map(({ text }) => text).filter(isCounterName);
}

/** Makes checks of the laws whose counters a table has. `values` has a slot for each of `names`, then for each fact, and last a 1. */
export class Binder {
  /** The slots of each family, by instance. */
  private readonly families = new Map<string, Map<string, number[]>>();

  constructor(
    private readonly names: readonly CounterName[],
    private readonly values: Float64Array,
    private readonly sharePass: SharePass,
  ) {
    for (const [slot, { family, instance }] of names.entries()) {
      const instances = this.families.get(family) ?? new Map<string, number[]>();
      this.families.set(family, instances.set(instance, [...(instances.get(instance) ?? []), slot]));
    }
  }

  checksOf(laws: Laws, architecture: string | undefined): Check[] {
    return Object.entries(laws).flatMap(([name, law]) => {
      const { each } = law;
      const collected = each
        ? this.listedIn(law)
        : outlineOf(law).families.filter((family) => this.families.has(family));
      if (collected.length === 0 || !appliesTo(law, architecture)) return [];
      if (each) return this.bindEach(name, law, collected);
      const instances = new Set(collected.flatMap((family) => [...this.families.get(family)!.keys()]));
      return [...instances.add("")].flatMap((instance) => this.bind(name, law, instance));
    });
  }

  /** What must hold between the spellings of one counter. */
  checksOfSpellings(): Check[] {
    const summed = this.listedIn(INSTANCES_IN_TOTAL);
    return [...this.families].flatMap(([family, instances]) => {
      const [total, ...others] = instances.get("") ?? [];
      if (total === undefined) return [];
      const right = {
        read: () => this.values[total]!,
        text: () => this.names[total]!.text,
        slots: [total],
        product: this.product(1, [total]),
      };
      const sumOf = (name: string, law: Omit<Law, "holds">, operator: string, slots: number[]) =>
        this.check({
          name,
          law: { ...law, holds: "" },
          operator,
          parts: { slots, terms: slots.length },
          right,
        });
      const slots = summed.includes(family) ? this.instancesOf(family) : [];
      return [
        ...others.flatMap((other) => sumOf("", SPELLINGS_AGREE, "==", [other])),
        ...(slots.length > 0 ? sumOf("", INSTANCES_IN_TOTAL, "<=", slots) : []),
      ];
    });
  }

  /** The collected families that a law's `each` stands for. */
  private listedIn(law: Pick<Law, "each">): string[] {
    const found = outlineOf(law).listed.flatMap((pattern) => {
      if (pattern.includes("*"))
        return [...this.families.keys()].filter((family) => fitsPattern(pattern, family));
      return this.families.has(pattern) ? [pattern] : [];
    });
    return [...new Set(found)];
  }

  private bindEach(name: string, law: Law, families: readonly string[]): Check[] {
    const sides = sidesOf(parseTruth(law.holds))!;
    const [right, when] = [this.number(sides.right, ""), this.condition(law, "")];
    if (!right || when === null) return [];
    const { operator } = sides;
    const common = { name, law, operator, right, when };
    // What a total cannot exceed, no instance can.
    const isForInstances = operator.startsWith("<") && right.slots.length === 0;
    const subjects = families
      .flatMap((family) => [...this.totalsOf(family), ...(isForInstances ? this.instancesOf(family) : [])])
      .filter((slot) => !right.slots.includes(slot));
    const groups =
      right.slots.length > 0 ? subjects.map((slot) => [slot]) : subjects.length > 0 ? [subjects] : [];
    const checks = groups.flatMap((subjects) => this.check({ ...common, subjects }));
    if (law.holds !== "value > 0") return checks;
    // One instance may well be idle, but not all of them.
    const sums = families
      .map((family) => (this.totalsOf(family).length > 0 ? [] : this.instancesOf(family)))
      .filter((slots) => slots.length >= ENOUGH_INSTANCES);
    return [
      ...checks,
      ...sums.flatMap((slots) => this.check({ ...common, parts: { slots, terms: slots.length } })),
    ];
  }

  private bind(name: string, law: Law, instance: string): Check[] {
    const formula = parseTruth(law.holds);
    // The grid and the GPU say nothing of one instance.
    if (instance !== "" && (law.when || countersOf(formula).length < formula.inputs.length)) return [];
    const sides = sidesOf(formula);
    const when = this.condition(law, instance);
    const right = sides
      ? this.number(sides.right, instance)
      : { read: () => 1, text: () => "true", slots: [] };
    if (!right || when === null) return [];
    const common = { name, law, operator: sides?.operator ?? ">=", right, when };
    const terms = sides?.left.text.split("+").map((term) => term.trim()) ?? [];
    if (terms.length > 0 && terms.every((term) => NAME.test(term) && isCounterName(term))) {
      const slots = terms.flatMap((term) => this.slotOf(term, instance) ?? []);
      return slots.length > 0
        ? this.check({ ...common, parts: { slots, terms: terms.length } }, instance)
        : [];
    }
    const left = this.number(sides?.left ?? formula, instance);
    return left ? this.check({ ...common, left }, instance) : [];
  }

  /** Nothing if the counters are of different passes, and the law does not hold between passes. */
  private check(binding: Omit<Binding, "isAcrossPasses" | "usesDuration">, instance = ""): Check[] {
    const { law, subjects, parts, left, right } = binding;
    const slots = [...(subjects?.slice(0, 1) ?? (parts ?? left)!.slots), ...right.slots];
    const isAcrossPasses = slots.length > 1 && !this.sharePass(slots.map((slot) => this.names[slot]!.text));
    // Addresses fall on other channels in each execution.
    if (isAcrossPasses && (instance !== "" || toleranceAcrossPasses(law) === false)) return [];
    const usesDuration = (law.holds.match(/\w+/g) ?? []).some(restsOnDuration);
    return [new Check({ ...binding, isAcrossPasses, usesDuration }, this.values)];
  }

  /** Undefined if the law has none, and null if its counters were not collected. */
  private condition({ when }: Law, instance: string): Binding["when"] | null {
    if (when === undefined) return undefined;
    const bound = this.number(parseTruth(when), instance);
    return bound ? { read: () => bound.read() === 1, slots: bound.slots } : null;
  }

  /** A truth reads as 1 or 0. Undefined if a counter was not collected. */
  private number(formula: Formula, instance: string): Side | undefined {
    const { values } = this;
    const needed = formula.inputs.filter(({ text, isProbed }) => isCounterName(text) && !isProbed);
    const slots = needed.map(({ text }) => this.slotOf(text, instance));
    if (slots.includes(undefined)) return undefined;
    const text = () =>
      formula.text.replace(/\w+(\[\d+\])?/g, (word) =>
        isCounterName(word) ? (this.names[this.slotOf(word, instance) ?? -1]?.text ?? word) : word,
      );
    const known = (value: number | undefined) => (Number.isNaN(value) ? undefined : value);
    const read = formula.bind(({ text }) => {
      const slot = this.slotOf(text, instance);
      return slot === undefined ? () => undefined : () => known(values[slot]);
    });
    const product = this.productOf(formula.text, instance);
    return {
      read: () => Number(read(0) ?? Number.NaN),
      text,
      slots: [...new Set(slots as number[])],
      product,
    };
  }

  private productOf(text: string, instance: string): Product | undefined {
    if (!PRODUCT.test(text)) return undefined;
    let factor = 1;
    const [over, under]: [number[], number[]] = [[], []];
    for (const [, operator, word] of `*${text}`.matchAll(/([*/])\s*([\w.]+)/g)) {
      const number = /^\d/.test(word!) ? Number(parseNumber(word!)) : undefined;
      if (number !== undefined) factor = operator === "*" ? factor * number : factor / number;
      else (operator === "*" ? over : under).push(this.slotOf(word!, instance)!);
    }
    return over.length <= 2 && under.length <= 1 ? this.product(factor, over, under) : undefined;
  }

  private product(factor: number, over: readonly number[], under: readonly number[] = []): Product {
    const one = this.values.length - 1;
    return { factor, first: over[0] ?? one, second: over[1] ?? one, divisor: under[0] ?? one };
  }

  private slotOf(text: string, instance: string): number | undefined {
    if (!isCounterName(text)) return this.names.length + FACTS.indexOf(text);
    const name = parseName(text);
    return this.families.get(name.family)?.get(name.instance || instance)?.[0];
  }

  private totalsOf(family: string): number[] {
    return this.families.get(family)!.get("") ?? [];
  }

  private instancesOf(family: string): number[] {
    return [...this.families.get(family)!].flatMap(([instance, [slot]]) => (instance === "" ? [] : [slot!]));
  }
}
