import { readSync } from "node:fs";
import { type Int, toInt } from "../../model/int.js";

/** As otf2_dump.py writes an event: time (8 bytes), region (4), and category (4) or this mark. */
const EVENT_BYTES = 16;
const LEAVE = 0xffffffff;
const BLOCK_EVENTS = 8192;

export interface TraceEvent {
  time: Int;
  region: number;
  /** The reference of a string; undefined in a Leave. */
  category: number | undefined;
  /** Counted from 1 through the whole archive, location by location. */
  ordinal: number;
}

/** The `count` events that follow the first `before` of the dump. */
export function* readEvents(descriptor: number, before: number, count: number): Iterable<TraceEvent> {
  const block = Buffer.allocUnsafe(Math.min(count, BLOCK_EVENTS) * EVENT_BYTES);
  for (let index = 0; index < count; index++) {
    const at = (index % BLOCK_EVENTS) * EVENT_BYTES;
    if (at === 0) readSync(descriptor, block, 0, block.length, (before + index) * EVENT_BYTES);
    const category = block.readUInt32LE(at + 12);
    yield {
      time: toInt(block.readBigUInt64LE(at)),
      region: block.readUInt32LE(at + 8),
      category: category === LEAVE ? undefined : category,
      ordinal: before + index + 1,
    };
  }
}

/** An Enter and its Leave. One of them is missing only in a faulty trace. */
export type Pair = { enter: TraceEvent; leave?: TraceEvent } | { enter?: undefined; leave: TraceEvent };

/**
 * Pairs the events of one location by region, as records of different regions overlap freely.
 * The writer puts Leave first on ties, so a record of no length leaves before it enters.
 * Where several records of one region are open, the file does not say which one ends: `closes` is the guess.
 */
export function* pairEvents(events: Iterable<TraceEvent>, closes: "oldest" | "newest"): Iterable<Pair> {
  const open = new Map<number, TraceEvent[]>();
  let early: TraceEvent[] = [];
  for (const event of events) {
    if (early[0] && early[0].time !== event.time) {
      for (const leave of early) yield { leave };
      early = [];
    }
    const entered = open.get(event.region) ?? [];
    open.set(event.region, entered);
    if (event.category === undefined) {
      const enter = closes === "oldest" ? entered.shift() : entered.pop();
      if (enter) yield { enter, leave: event };
      else early.push(event);
    } else {
      const index = early.findLastIndex(({ region }) => region === event.region);
      if (index < 0) entered.push(event);
      else yield { enter: event, leave: early.splice(index, 1)[0]! };
    }
  }
  for (const leave of early) yield { leave };
  for (const entered of open.values()) for (const enter of entered) yield { enter };
}
