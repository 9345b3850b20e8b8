import { didYouMean } from "../../support/suggest.js";
import { list, quote } from "../../support/wording.js";
import { ExpressionError } from "../errors.js";
import type { Dialect } from "./syntax.js";

/** The longest shipped expression has under 100. The limit bounds the depth of every walk over one. */
const MAX_TOKENS = 1000;

export interface Token {
  kind: "number" | "name" | "symbol" | "end";
  text: string;
  start: number;
}

const PATTERNS: Record<Dialect, RegExp> = {
  sdk: /[ \t]+|\/\/.*|(?<number>(?:\d+\.\d*|\.?\d+)(?:[Ee][-+]?\d+)?)|(?<name>[A-Za-z_]\w*)|(?<symbol>[-+*/()[\],=:\n])/y,
  // A name may be a raw event: `SQ:4` or `TCC[0]:17`.
  legacy: /(?<number>\d+)|(?<name>[A-Za-z_]\w*(?:(?:\[\d+\])?:\d+)?)|(?<symbol>[-+*/()[\],])/y,
};

/** The tokens of an expression, and a cursor over them. */
export class Tokens {
  private readonly tokens: Token[] = [];
  private index = 0;

  constructor(
    readonly source: string,
    dialect: Dialect,
  ) {
    const pattern = PATTERNS[dialect];
    // A YAML block scalar ends in a line break, which does no harm.
    const end = source.trimEnd().length;
    for (let start = 0; start < end; start = pattern.lastIndex) {
      pattern.lastIndex = start;
      const groups = pattern.exec(source)?.groups;
      if (!groups) {
        const rule = dialect === "legacy" ? "; rocprof v1 and v2 allow no spaces or fractions" : "";
        const character = source[start]!;
        this.fail(`unexpected ${quote(character)}`, { start }, /[\s.]/.test(character) ? rule : "");
      }
      const kind = (["number", "name", "symbol"] as const).find((name) => groups[name]);
      if (kind) this.tokens.push({ kind, text: groups[kind]!, start });
      if (this.tokens.length > MAX_TOKENS) this.fail(`refused: more than ${MAX_TOKENS} tokens`, { start });
    }
    this.tokens.push({ kind: "end", text: "", start: end });
  }

  get next(): Token {
    return this.tokens[this.index]!;
  }

  take(): Token {
    return this.tokens[this.index++]!;
  }

  accept(symbol: string): boolean {
    const found = this.next.text === symbol;
    if (found) this.index++;
    return found;
  }

  expect(symbol: string): void {
    if (!this.accept(symbol)) this.unexpected(`"${symbol}"`);
  }

  name(): string {
    return this.next.kind === "name" ? this.take().text : this.unexpected("a name");
  }

  integer(): number {
    return /^\d+$/.test(this.next.text) ? Number(this.take().text) : this.unexpected("a whole number");
  }

  oneOf<T extends string>(words: readonly T[]): T {
    const word = words.find((candidate) => this.accept(candidate));
    return word ?? this.unexpected(list(words, "or"), this.next.text && didYouMean(this.next.text, words));
  }

  /** The source from `first` to the last token taken. */
  since(first: Token): string {
    const last = this.tokens[this.index - 1]!;
    return this.source.slice(first.start, last.start + last.text.length);
  }

  unexpected(wanted: string, advice = ""): never {
    const { kind, text } = this.next;
    const found = kind === "end" ? "the end" : text === "\n" ? "a line break" : quote(text);
    this.fail(`expected ${wanted} but found ${found}`, this.next, advice);
  }

  fail(reason: string, { start }: { start: number }, advice = ""): never {
    throw new ExpressionError(
      `${reason} at character ${start + 1} of ${quote(this.source.trimEnd())}${advice}`,
    );
  }
}
