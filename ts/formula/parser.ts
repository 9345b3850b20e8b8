import type { Int } from "../model/int.js";
import { offer } from "../support/suggest.js";
import { count } from "../support/wording.js";
import { AGGREGATES } from "./aggregates.js";
import {
  arithmetic,
  comparison,
  constant,
  constantText,
  demand,
  type Formula,
  type FormulaFunction,
  logical,
  membership,
  reading,
  unary,
} from "./formula.js";
import { Misuse, parseNumber, type ValueType } from "./value.js";

/** What a formula may name. Files and patterns need libraries that are slow to load, so the caller brings them. */
export interface Language {
  /** Throws `Misuse` for a column that the selected records cannot have. */
  typeOf(column: string): ValueType;
  functions: Record<string, FormulaFunction>;
  /** Without it, there is no `~`. */
  searcher?(pattern: string): (text: string) => boolean;
}

/** Whether a formula speaks of one record or of a group's figures. */
export type Level = "record" | "group";

const MAX_LENGTH = 4000;
const MAX_DEPTH = 32;
const TOKEN = /"[^"]*"|'[^']*'|\d[\w.]*(?:(?<=\de)[+-]\d+)?|[a-z_][\w.]*(?:\[\d+\])?|[<>=!]=|&&|\|\||\S/giu;
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">=", "~"];
const MEANT: Record<string, string> = {
  "=": "==",
  "&&": "and",
  "||": "or",
  "!": "not",
  "≥": ">=",
  "≤": "<=",
};

class Parser {
  private readonly tokens: RegExpExecArray[];
  private at = 0;
  private depth = 0;

  constructor(
    private readonly source: string,
    private readonly language: Language,
    private level: Level,
  ) {
    this.tokens = [...source.matchAll(TOKEN)];
  }

  whole(): Formula {
    const formula = this.either();
    if (this.at < this.tokens.length) this.refuse();
    return formula;
  }

  private either = (): Formula => this.chain(["or"], this.both, logical);
  private both = (): Formula => this.chain(["and"], this.negation, logical);
  private sum = (): Formula => this.chain(["+", "-"], this.product, arithmetic);
  private product = (): Formula => this.chain(["*", "/", "%"], this.operand, arithmetic);

  private negation = (): Formula =>
    this.spanning(() =>
      this.take("not")
        ? unary("truth", demand("truth", this.negation()), (value) => !value)
        : this.relation(),
    );

  /** `a >= b > 0` means `a >= b and b > 0`. */
  private relation(): Formula {
    let left = this.sum();
    if (this.take("in")) return membership(left, this.listBetween("[", "]"));
    let result: Formula | undefined;
    for (let operator = this.take(...COMPARISONS); operator; operator = this.take(...COMPARISONS)) {
      const right = this.sum();
      const step = this.compare(operator, left, right);
      result = result ? logical("and", result, step) : step;
      left = right;
    }
    return result ?? left;
  }

  private compare(operator: string, left: Formula, right: Formula): Formula {
    if (operator !== "~") return { ...comparison(operator, left, right), sides: { left, operator, right } };
    if (!this.language.searcher) throw new Misuse("there is no text here for ~ to search");
    return unary("truth", demand("text", left), this.language.searcher(constantText(right)));
  }

  private operand = (): Formula =>
    this.spanning(() => {
      if (this.take("-")) {
        const positive = demand("number", this.operand());
        if (positive.constant !== undefined) return constant(-(positive.constant as Int), "");
        return unary("number", positive, (value: Int) => -value);
      }
      if (this.take("(")) {
        const inner = this.either();
        if (!this.take(")")) this.refuse();
        return inner;
      }
      const token = this.peek() ?? "";
      const number = parseNumber(token);
      if (number === undefined && !/^(["'].|[a-z_])/is.test(token)) this.refuse();
      this.at++;
      if (/^["']/.test(token)) return constant(token.slice(1, -1), token);
      if (/^\d/.test(token)) return constant(number!, token);
      if (token === "true" || token === "false") return constant(token === "true", token);
      return this.peek() === "(" ? this.call(token) : this.column(token);
    });

  private column(name: string): Formula {
    if (this.level === "record") return reading({ text: name, type: this.language.typeOf(name) });
    throw new Misuse(
      `a figure of the records is needed, such as count() or sum(${name}), and not ${name} itself`,
    );
  }

  private call(name: string): Formula {
    if (!Object.hasOwn(AGGREGATES, name)) return this.apply(name);
    if (this.level === "record")
      throw new Misuse(`${name}() is a figure of many records, so it belongs under "total"`);
    const start = this.at - 1;
    this.level = "record";
    const [of, ...more] = this.listBetween("(", ")");
    this.level = "group";
    const { takes, takesPercent, picksByOrder } = AGGREGATES[name]!;
    const percent = takesPercent ? more.shift()?.constant : 0;
    if (typeof percent !== "number" || percent < 0 || percent > 100)
      throw new Misuse(`${name}() takes a column and a number from 0 to 100`);
    if (more.length > 0 || (!of && name !== "count"))
      throw new Misuse(`${name}() takes ${takesPercent ? "2 arguments" : "1 argument"}`);
    if (of && takes) demand(takes, of);
    const type = picksByOrder ? of!.type : "number";
    return reading({ text: this.textFrom(start), type, aggregate: { name, of, percent } });
  }

  private apply(name: string): Formula {
    const { functions } = this.language;
    if (!Object.hasOwn(functions, name)) {
      const known = Object.keys({ ...AGGREGATES, ...functions });
      throw new Misuse(
        `there is no function "${name}"${offer(name.replace(/^(avg|average)$/i, "mean"), known)}`,
      );
    }
    const { arity, apply } = functions[name]!;
    const args = this.listBetween("(", ")");
    if (args.length !== arity) throw new Misuse(`${name}() takes ${count(arity, "argument")}`);
    return apply(...args);
  }

  private listBetween(opening: string, closing: string): Formula[] {
    if (!this.take(opening)) this.refuse();
    const items: Formula[] = [];
    while (!this.take(closing)) {
      if (items.length > 0 && !this.take(",")) this.refuse();
      items.push(this.either());
    }
    return items;
  }

  private chain(operators: string[], next: () => Formula, join: typeof logical): Formula {
    const start = this.at;
    let left = next();
    for (let operator = this.take(...operators); operator; operator = this.take(...operators)) {
      left = { ...join(operator, left, next()), text: this.textFrom(start) };
    }
    return left;
  }

  /** Gives a formula the words that the user wrote for it. */
  private spanning(parse: () => Formula): Formula {
    if (++this.depth > MAX_DEPTH) throw new Misuse("the formula is nested too deeply");
    const start = this.at;
    const formula = { ...parse(), text: this.textFrom(start) };
    this.depth--;
    return formula;
  }

  private textFrom(start: number): string {
    const last = this.tokens[this.at - 1]!;
    return this.source.slice(this.tokens[start]!.index, last.index + last[0].length);
  }

  private peek(): string | undefined {
    return this.tokens[this.at]?.[0];
  }

  private take(...words: string[]): string | undefined {
    const word = this.peek()?.toLowerCase();
    if (word === undefined || !words.includes(word)) return undefined;
    this.at++;
    return word;
  }

  private refuse(): never {
    const token = this.peek();
    if (token === undefined) throw new Misuse("the formula ends too early");
    if (token === '"' || token === "'") throw new Misuse("a quote is not closed");
    const advice = Object.hasOwn(MEANT, token) ? `; write ${MEANT[token]}` : "";
    throw new Misuse(`${token} is not expected at character ${this.tokens[this.at]!.index + 1}${advice}`);
  }
}

export function parseIn(source: string, language: Language, level: Level): Formula {
  if (source.length > MAX_LENGTH) throw new Misuse(`the formula is longer than ${MAX_LENGTH} characters`);
  const formula = new Parser(source, language, level).whole();
  if (formula.inputs.length === 0) throw new Misuse(`${formula.text} says nothing about the records`);
  return formula;
}

/** A formula is about a group if it calls an aggregate. */
export function levelOf(source: string): Level {
  const tokens = source.match(TOKEN) ?? [];
  return tokens.some((token, at) => Object.hasOwn(AGGREGATES, token) && tokens[at + 1] === "(")
    ? "group"
    : "record";
}
