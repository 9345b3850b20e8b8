import { StringDecoder } from "node:string_decoder";
import { compilePattern, type Dialect } from "./dialect.js";

const [NUL, LF, CR] = [0, 10, 13];
const [LAST_ASCII, FIRST_LEADING_BYTE, LAST_BYTE] = [0x7f, 0xc0, 0xff];

// What re2js calls the start of the text and of a line, the end of the text, and a search anywhere.
const AT_START = 0b101;
const END_OF_TEXT = -1;
const UNANCHORED = 0;

interface State {
  isMatch: boolean;
  next: (State | null)[] | null;
}

export function matches(pattern: string, text: string): boolean {
  return compilePattern(pattern).test(Buffer.from(text).toString("latin1"));
}

/**
 * Searches output chunk by chunk and keeps none of it, although a match may span all of it: re2js's automaton
 * is stepped a byte at a time. It is shown what CTest shows a pattern: every line ends in one LF, the CRs
 * before that are dropped, and a NUL ends a line.
 */
export class OutputSearch {
  /** An offset in the line where the first match ends. */
  matchedAt: number | undefined;
  private readonly automaton;
  /** In CMake's dialect each byte is a character. In the other, those above this one are parts of UTF-8. */
  private readonly lastWholeByte: number;
  private readonly decoder = new StringDecoder();
  private state: State;
  private offset = 0;
  private heldReturns = 0;
  private isLineOpen = false;

  constructor(
    readonly pattern: string,
    dialect: Dialect = "cmake",
  ) {
    this.automaton = compilePattern(pattern, dialect).re2().dfa;
    this.lastWholeByte = dialect === "cmake" ? LAST_BYTE : LAST_ASCII;
    this.state = this.automaton.start({ context: () => AT_START }, 0);
  }

  write(chunk: Uint8Array): void {
    if (this.matchedAt !== undefined || chunk.length === 0) return;
    for (let index = 0; index < chunk.length; index++) {
      if (this.heldReturns === 0) index = this.followKnownSteps(chunk, index);
      const byte = chunk[index]!;
      if (byte === CR) {
        this.heldReturns++;
        continue;
      }
      const endsLine = byte === LF || byte === NUL;
      if (endsLine) this.heldReturns = 0;
      // The automaton reports a match one byte after its end.
      if ((this.heldReturns > 0 && this.releaseReturns()) || this.take(endsLine ? LF : byte)) {
        this.matchedAt = Math.max(0, this.offset + index - 1);
        return;
      }
    }
    this.offset += chunk.length;
    this.isLineOpen = chunk.at(-1) !== LF && chunk.at(-1) !== NUL;
  }

  end(): void {
    if (this.matchedAt !== undefined) return;
    if (this.releaseReturns() || (this.isLineOpen && this.step(LF)) || this.step(END_OF_TEXT)) {
      this.matchedAt = Math.max(0, this.offset - 1);
    }
  }

  /** The fast path: skips bytes whose step is cached and matches nothing. It never takes the last byte. */
  private followKnownSteps(chunk: Uint8Array, from: number): number {
    const kinds = this.automaton.latin1Class;
    const { lastWholeByte } = this;
    let { state } = this;
    let index = from;
    for (; index < chunk.length - 1; index++) {
      const byte = chunk[index]!;
      const next = state.next?.[kinds[byte]!];
      if (!next || next.isMatch || byte === CR || byte === NUL || byte > lastWholeByte) break;
      state = next;
    }
    this.state = state;
    return index;
  }

  private releaseReturns(): boolean {
    for (; this.heldReturns > 0; this.heldReturns--) if (this.step(CR)) return true;
    return false;
  }

  private take(byte: number): boolean {
    if (byte <= this.lastWholeByte) return this.step(byte);
    // This drops a character that was never finished.
    if (byte >= FIRST_LEADING_BYTE) this.decoder.end();
    return [...this.decoder.write(Buffer.of(byte))].some((character) => this.step(character.codePointAt(0)!));
  }

  private step(code: number): boolean {
    const { automaton, state } = this;
    const kind = code === END_OF_TEXT ? automaton.numClasses : automaton.runeClass(code);
    this.state =
      state.next?.[kind] ??
      automaton.step(state, kind, code, UNANCHORED) ??
      // Its cache of states is full.
      automaton.step(automaton.resetCache(state), kind, code, UNANCHORED);
    return this.state.isMatch;
  }
}
