import { AGGREGATES } from "../../formula/aggregates.js";
import type { Selectable } from "../../formula/fields/field.js";
import { typeOfColumn } from "../../formula/fields/fields.js";
import { computedSides, type Formula, type Input, reading } from "../../formula/formula.js";
import { parseFormula, type Vocabulary } from "../../formula/parse-formula.js";
import { type Level, levelOf } from "../../formula/parser.js";
import { asType, Misuse, type Value } from "../../formula/value.js";
import type { KeyPath } from "../../support/mistake.js";
import type { UserDocument } from "../config/document.js";
import { type Matcher, matcherOf } from "./condition.js";
import type { Assertions, Condition, Expectation, Test } from "./language.js";
import { type Check, type Clause, eachCheck, sequenceCheck, setCheck, totalCheck } from "./tallies.js";

/** Assertions, ready to be run. */
export interface Block {
  per: Formula[];
  count: Matcher | undefined;
  checks: Check[];
  same: Formula[];
  groups: Map<Value, Block> | undefined;
  allowsOthers: boolean;
  /** It is optional, or about absence. */
  allowsNone: boolean;
}

export interface Query {
  given: Expectation;
  domains: Selectable[];
  where: Clause[];
  block: Block;
  /** Every column that it reads. */
  columns: Input[];
  isOrdered: boolean;
  order: Formula | undefined;
  isOfJob: boolean;
}

const COUNT = reading({ text: "count", type: "number" });
const TRUE: Matcher = { text: "true", test: (value) => value === true };

function entriesOf<T>(given: T | readonly T[] | undefined, path: KeyPath): [T, KeyPath][] {
  if (Array.isArray(given)) return given.map((item, index) => [item, [...path, index]]);
  return given === undefined ? [] : [[given as T, path]];
}

class Compiler {
  readonly columns: Input[] = [];
  isOrdered = false;
  private readonly parsed = new Map<string, Formula>();

  constructor(
    private readonly document: UserDocument,
    private readonly vocabulary: Vocabulary,
  ) {}

  formula(source: string, level: Level, path: KeyPath): Formula {
    let formula = this.parsed.get(level + source);
    if (!formula) {
      formula = this.at(path, () => parseFormula(source, this.vocabulary, level));
      this.columns.push(
        ...formula.inputs.flatMap((input) => (input.aggregate ? (input.aggregate.of?.inputs ?? []) : input)),
      );
      this.isOrdered ||= formula.inputs.some(
        ({ aggregate }) => aggregate && AGGREGATES[aggregate.name]!.picksByOrder,
      );
      this.parsed.set(level + source, formula);
    }
    return formula;
  }

  clauses(test: Test | undefined, level: Level, path: KeyPath): Clause[] {
    return entriesOf(test, path).flatMap(([part, partPath]): Clause[] => {
      if (typeof part !== "string") {
        return this.byColumn(part, level, partPath, (subject, condition) => {
          const matcher = matcherOf(condition, subject);
          return { subject, matcher, shown: [subject], expected: matcher.text };
        });
      }
      const subject = this.formula(part, level, partPath);
      if (subject.type !== "truth") throw this.document.error(partPath, `compare ${part} with something`);
      const inputs = new Map(subject.inputs.map((input) => [input.text, input]));
      const shown = [...inputs.values()].map(reading);
      return [{ subject, matcher: TRUE, shown, computed: computedSides(subject), expected: subject.text }];
    });
  }

  block(given: Assertions, path: KeyPath): Block {
    const key = (name: keyof Assertions) => [...path, name];
    const per = entriesOf(given.per, key("per")).map(([source, at]) => this.formula(source, "record", at));
    if (given.same && per.length === 0)
      throw this.document.error(key("same"), 'it compares groups, so it needs "per"');
    if (given.groups && per.length !== 1)
      throw this.document.error(key("groups"), 'it needs "per" with one column');
    if (given.others && !given.groups) throw this.document.error(key("others"), 'it needs "groups"');
    const count =
      given.count === undefined ? undefined : this.at(key("count"), () => matcherOf(given.count!, COUNT));
    const groups = Object.entries(given.groups ?? {}).map(([value, inner]): [Value, Block] => {
      const at = [...key("groups"), value];
      const block = this.block(typeof inner === "number" ? { count: inner } : inner, at);
      return [this.at(at, () => asType(value, per[0]!.type, per[0]!.text)), block];
    });
    return {
      per,
      count,
      checks: this.checks(given, path),
      same: entriesOf(given.same, key("same")).map(([source, at]) =>
        this.formula(source, levelOf(source), at),
      ),
      groups: given.groups && new Map(groups),
      allowsOthers: given.others === "allowed",
      allowsNone: given.optional || (count?.test(0) ?? false),
    };
  }

  private checks({ each, total, set, includes, sequence }: Assertions, path: KeyPath): Check[] {
    const matchers = (subject: Formula, items: readonly Condition[]) =>
      items.map((item) => matcherOf(item, subject));
    const sets = (given: Assertions["set"], key: "set" | "includes") =>
      this.byColumn(given, "record", [...path, key], (subject, items) =>
        setCheck(subject, matchers(subject, items), key === "set"),
      );
    this.isOrdered ||= sequence !== undefined;
    return [
      ...(each === undefined ? [] : [eachCheck(this.clauses(each, "record", [...path, "each"]))]),
      ...this.clauses(total, "group", [...path, "total"]).map(totalCheck),
      ...sets(set, "set"),
      ...sets(includes, "includes"),
      ...this.byColumn(sequence, "record", [...path, "sequence"], (subject, items) =>
        sequenceCheck(
          subject,
          matchers(subject, "repeat" in items ? items.repeat : items),
          "repeat" in items,
        ),
      ),
    ];
  }

  private byColumn<T, R>(
    given: Readonly<Record<string, T>> | undefined,
    level: Level,
    path: KeyPath,
    make: (subject: Formula, value: T) => R,
  ): R[] {
    return Object.entries(given ?? {}).map(([source, value]) => {
      const at = [...path, source];
      return this.at(at, () => make(this.formula(source, level, at), value));
    });
  }

  private at<T>(path: KeyPath, make: () => T): T {
    try {
      return make();
    } catch (error) {
      throw error instanceof Misuse ? this.document.error(path, error.message) : error;
    }
  }
}

/** Checks an expectation's columns, types and patterns. Throws `UsageError` with the place of a mistake. */
export function compile(given: Expectation, document: UserDocument, path: KeyPath): Query {
  const domains = [...new Set([given.select].flat())];
  if (domains.includes("merged_dispatch") && domains.length > 1)
    throw document.error(
      [...path, "select"],
      "merged_dispatch is of all passes, so no domain of one run can go with it",
    );
  const compiler = new Compiler(document, {
    typeOf: (name) => typeOfColumn(domains, name),
    folder: document.folder,
  });
  const where = compiler.clauses(given.where, "record", [...path, "where"]);
  const block = compiler.block(given, path);
  const order =
    given.order === undefined ? undefined : compiler.formula(given.order, "record", [...path, "order"]);
  const { columns, isOrdered } = compiler;
  const isOfJob = (given.scope ?? (domains.includes("run") ? "job" : "run")) === "job";
  if (order && !isOrdered) throw document.error([...path, "order"], 'it needs "sequence", first() or last()');
  if (isOfJob && isOrdered)
    throw document.error(
      path,
      "the runs of a job have no order, so it cannot have a sequence, first() or last()",
    );
  return { given, domains, where, block, columns, isOrdered, order, isOfJob };
}
