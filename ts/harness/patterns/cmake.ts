import { UsageError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";

const MAX_GROUPS = 9;
const REPEATS = ["*", "+", "?"];

interface Fragment {
  source: string;
  canBeEmpty: boolean;
}

const byte = (character: string) => `\\x{${character.charCodeAt(0).toString(16)}}`;

/** Reads CMake's dialect, refusing what CMake refuses. As in CMake, a character is a byte. */
class Translator {
  private readonly text: string;
  private at = 0;
  private groups = 0;

  constructor(private readonly pattern: string) {
    this.text = Buffer.from(pattern).toString("latin1");
  }

  whole(): string {
    const { source } = this.alternatives();
    if (this.at < this.text.length) this.refuse("a ) has no (");
    return `(?s)${source}`;
  }

  private refuse(why: string): never {
    throw new UsageError(`${quote(this.pattern)} is not a CMake regular expression: ${why}`);
  }

  private peek(): string {
    return this.text.charAt(this.at);
  }

  private next(): string {
    return this.text.charAt(this.at++);
  }

  private accept(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  private alternatives(): Fragment {
    const branches: Fragment[][] = [];
    do {
      const pieces: Fragment[] = [];
      while (!["", "|", ")"].includes(this.peek())) pieces.push(this.piece());
      branches.push(pieces);
    } while (this.accept("|"));
    return {
      source: branches.map((pieces) => pieces.map(({ source }) => source).join("")).join("|"),
      canBeEmpty: branches.some((pieces) => pieces.every(({ canBeEmpty }) => canBeEmpty)),
    };
  }

  private piece(): Fragment {
    const atom = this.atom();
    if (!REPEATS.includes(this.peek())) return atom;
    const repeat = this.next();
    if (atom.canBeEmpty && repeat !== "?") this.refuse(`${repeat} repeats something that can be empty`);
    if (REPEATS.includes(this.peek())) this.refuse(`${this.peek()} cannot follow ${repeat}`);
    return { source: `(?:${atom.source})${repeat}`, canBeEmpty: repeat !== "+" };
  }

  private atom(): Fragment {
    const first = this.next();
    if (REPEATS.includes(first)) this.refuse(`${first} follows nothing`);
    if (first === "^" || first === "$") return { source: first, canBeEmpty: true };
    if (first === ".") return { source: first, canBeEmpty: false };
    if (first === "(") return this.group();
    if (first === "[") return { source: this.members(), canBeEmpty: false };
    const literal = first === "\\" ? this.next() || this.refuse("it ends in a backslash") : first;
    return { source: byte(literal), canBeEmpty: false };
  }

  private group(): Fragment {
    if (++this.groups > MAX_GROUPS) this.refuse(`it has more than ${MAX_GROUPS} groups`);
    const { source, canBeEmpty } = this.alternatives();
    if (!this.accept(")")) this.refuse("a ( has no )");
    return { source: `(?:${source})`, canBeEmpty };
  }

  private members(): string {
    let source = this.accept("^") ? "[^" : "[";
    if (this.peek() === "]" || this.peek() === "-") source += byte(this.next());
    while (!this.accept("]")) {
      const previous = this.text.charAt(this.at - 1);
      const member = this.next() || this.refuse("a [ has no ]");
      if (member === "-" && this.peek() !== "]" && this.peek() !== "") {
        const last = this.next();
        if (last < previous) this.refuse(`the range ${previous}-${last} runs backwards`);
        source += `${byte(previous)}-${byte(last)}`;
      } else {
        source += byte(member);
      }
    }
    return `${source}]`;
  }
}

/** The same pattern in RE2's syntax, over bytes. Throws `UsageError` if CMake would not compile it. */
export function toRe2(pattern: string): string {
  return new Translator(pattern).whole();
}

/** The items of a CMake list: `;` separates them, except after a backslash or between square brackets. */
export function splitCMakeList(list: string): string[] {
  const items = [""];
  let depth = 0;
  for (const [token] of list.matchAll(/\\;|./gs)) {
    if (token === "[") depth++;
    if (token === "]") depth--;
    if (token === ";" && depth === 0) items.push("");
    else items[items.length - 1] += token === "\\;" ? ";" : token;
  }
  return items.filter(Boolean);
}
