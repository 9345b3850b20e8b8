import { MAX_UNKNOWN_NAMES } from "../../support/limits.js";
import { PADDING } from "../byte-window.js";
import { CLOSE_OBJECT, type JsonScanner, OPEN_OBJECT } from "../json/scanner.js";
import { Field, skipValue, type Turn } from "./fields.js";

const ACTIONS = { skip: 0, integer: 1, microseconds: 2, text: 3, sizes: 4, args: 5 } as const;

type ValueType = Exclude<keyof typeof ACTIONS, "skip" | "args">;

/** How many different gaps are remembered after one key. */
const MAX_GAPS = 8;

/** A key of an object, and the gaps that have followed its value, the latest first. */
interface Member {
  readonly action: number;
  readonly field: Field;
  readonly gaps: Gap[];
}

/** The bytes from the end of one value to the start of the next, such as `, "dur": `, or to the end of the object. */
class Gap {
  readonly length: number;
  /** Eight bytes each, the last overlapping the one before. Bytes of text are equal if these numbers are. */
  private readonly words: number[] = [];
  private readonly bytes: Uint8Array;

  constructor(
    bytes: Buffer,
    /** Undefined at the end of the object. */
    readonly next: Member | undefined,
  ) {
    this.length = bytes.length;
    this.bytes = new Uint8Array(bytes);
    for (let at = 0; at < bytes.length && bytes.length >= 8; at += 8)
      this.words.push(bytes.readDoubleLE(Math.min(at, bytes.length - 8)));
  }

  isAt(view: DataView, pos: number): boolean {
    const { words, length } = this;
    if (length < 8) {
      for (let at = 0; at < length; at++) if (view.getUint8(pos + at) !== this.bytes[at]) return false;
      return true;
    }
    const last = words.length - 1;
    for (let word = 0; word < last; word++)
      if (view.getFloat64(pos + word * 8, true) !== words[word]) return false;
    return view.getFloat64(pos + length - 8, true) === words[last];
  }
}

/** The keys of an event, or of its `args`. */
class Members {
  private readonly byKey = new Map<string, Member>();
  /** Stands before the first key. */
  readonly opening: Member;
  private readonly overflow: Member;

  constructor(private readonly turn: Turn) {
    this.opening = this.create(ACTIONS.skip);
    this.overflow = this.create(ACTIONS.skip);
  }

  declare(key: string, action: number): Member {
    const member = this.create(action);
    this.byKey.set(key, member);
    return member;
  }

  /** For when the latest gap is not at the cursor: tries the earlier ones, and then JSON's grammar. */
  passGap(scanner: JsonScanner, after: Member): Member | undefined {
    const { gaps } = after;
    const start = scanner.pos;
    for (let index = 1; index < gaps.length; index++) {
      const gap = gaps[index]!;
      if (!gap.isAt(scanner.view, start)) continue;
      gaps[index] = gaps[0]!;
      gaps[0] = gap;
      scanner.pos += gap.length;
      return gap.next;
    }
    let next: Member | undefined;
    if (after === this.opening ? scanner.open(OPEN_OBJECT) : scanner.more(CLOSE_OBJECT)) {
      next = this.memberOf(scanner.key());
      scanner.peek();
    }
    if (scanner.pos - start < PADDING) {
      gaps.unshift(new Gap(scanner.bytes.subarray(start, scanner.pos), next));
      gaps.length = Math.min(gaps.length, MAX_GAPS);
    }
    return next;
  }

  private memberOf(key: string): Member {
    return (
      this.byKey.get(key) ??
      (this.byKey.size < MAX_UNKNOWN_NAMES ? this.declare(key, ACTIONS.skip) : this.overflow)
    );
  }

  private create(action: number): Member {
    return { action, field: new Field(this.turn), gaps: [] };
  }
}

/**
 * Scans the events of a Chrome trace into fields that each event overwrites, so that none becomes an object.
 * A writer repeats its keys and its white space, so all that lies between two values is predicted, and only compared.
 */
export class EventScanner {
  /** Whether the event last scanned was `{}`. */
  isEmpty = false;
  private readonly turn: Turn = { current: 0 };
  private readonly ofEvent = new Members(this.turn);
  private readonly ofArgs = new Members(this.turn);

  constructor() {
    this.ofEvent.declare("args", ACTIONS.args);
  }

  field(key: string, type: ValueType): Field {
    return this.ofEvent.declare(key, ACTIONS[type]).field;
  }

  arg(key: string, type: ValueType): Field {
    return this.ofArgs.declare(key, ACTIONS[type]).field;
  }

  scan(scanner: JsonScanner): void {
    this.turn.current++;
    this.isEmpty = this.scanObject(scanner, this.ofEvent);
  }

  /** Says whether it was an object without a key. */
  private scanObject(scanner: JsonScanner, members: Members): boolean {
    if (scanner.peek() !== OPEN_OBJECT) {
      scanner.skip();
      return false;
    }
    const { view } = scanner;
    for (let member = members.opening; ; ) {
      const gap = member.gaps[0];
      let next: Member | undefined;
      if (gap?.isAt(view, scanner.pos)) {
        scanner.pos += gap.length;
        next = gap.next;
      } else {
        next = members.passGap(scanner, member);
      }
      if (next === undefined) return member === members.opening;
      member = next;
      // The gap may have been learnt with less white space after its colon.
      scanner.peek();
      const { action, field } = member;
      if (action === ACTIONS.skip) skipValue(scanner);
      else if (action === ACTIONS.text) field.readText(scanner);
      else if (action === ACTIONS.integer) field.readInteger(scanner);
      else if (action === ACTIONS.microseconds) field.readMicroseconds(scanner);
      else if (action === ACTIONS.sizes) field.readSizes(scanner);
      else this.scanObject(scanner, this.ofArgs);
    }
  }
}
