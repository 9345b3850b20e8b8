import { add, type Int, multiply } from "../../model/int.js";
import type { TextPool } from "../../model/text-pool.js";
import { MAX_TRACKS } from "../../support/limits.js";
import { BYTES, PastLimit, type ProtoCursor, tag, VARINT } from "./proto.js";

export class Track {
  name: string | undefined = undefined;
  parent: Track | undefined = undefined;
  pid: Int | undefined = undefined;
  tid: Int | undefined = undefined;
  unitMultiplier: Int = 1;
  /** False for a track that events use but no descriptor has declared so far. */
  isDescribed = false;

  constructor(
    readonly low: number,
    readonly high: number,
  ) {}

  get label(): string {
    return this.name ?? (this.tid === undefined ? "" : `thread ${this.tid}`);
  }
}

export class Tracks {
  private readonly byUuid = new Map<string, Track>();
  /** By the low bits of the uuid, to spare the string key. */
  private readonly recent: (Track | undefined)[] = new Array(256).fill(undefined);

  at(low: number, high: number): Track {
    const cached = this.recent[low & 255];
    if (cached?.low === low && cached.high === high) return cached;
    const uuid = `${high}:${low}`;
    const track = this.byUuid.get(uuid) ?? new Track(low, high);
    if (this.byUuid.set(uuid, track).size > MAX_TRACKS) throw new PastLimit(MAX_TRACKS, "tracks");
    this.recent[low & 255] = track;
    return track;
  }

  /** Reads a TrackDescriptor. A later one for the same track adds to the first. */
  describe(cursor: ProtoCursor, limit: number): Track {
    const described: Partial<Track> = { isDescribed: true };
    let track = this.at(0, 0);
    cursor.message(limit, (key, end) => {
      if (key === tag(1, VARINT) || key === tag(5, VARINT)) {
        const named = this.at(cursor.varint(), cursor.high);
        if (key === tag(1, VARINT)) track = named;
        else described.parent = named;
      } else if (key === tag(2, BYTES) || key === tag(10, BYTES)) {
        described.name = cursor.text(end);
      } else if (key === tag(3, BYTES) || key === tag(4, BYTES)) {
        const [, pid, tid] = cursor.flatMessage(end) as (Int | undefined)[];
        Object.assign(described, { pid }, key === tag(4, BYTES) && { tid });
      } else if (key === tag(8, BYTES)) {
        Object.assign(described, { unitMultiplier: cursor.flatMessage(end)[4] ?? 1 });
      } else {
        return false;
      }
      return true;
    });
    return Object.assign(track, described);
  }
}

/** Strings by interned id. Writers count ids up from 1, so an array serves nearly all. */
class Interned {
  private low: (string | undefined)[] = [];
  private readonly high = new Map<number, string>();

  get(id: number): string | undefined {
    return id >= 0 && id < this.low.length ? this.low[id] : this.high.get(id);
  }

  set(id: number, text: string): void {
    if (id === this.low.length + 1) this.low.push(this.high.get(id - 1));
    if (id >= 0 && id <= this.low.length) this.low[id] = text;
    else this.high.set(id, text);
  }

  clear(): void {
    this.low = [];
    this.high.clear();
  }
}

const BOOT_CLOCK = 6;
const MAX_POOLED_TEXTS = 10_000;

/** What the packets of one writer thread share. */
export class Sequence {
  readonly categories = new Interned();
  readonly eventNames = new Interned();
  readonly annotationNames = new Interned();
  defaultTrack: Track | undefined = undefined;
  defaultClock = BOOT_CLOCK;
  private incrementalClock = -1;
  private incrementalUnit: Int = 1;
  private now: Int = 0;

  /** `texts` makes equal strings one object, which compares at once. */
  constructor(private readonly texts: TextPool) {}

  reset(): void {
    for (const table of [this.categories, this.eventNames, this.annotationNames]) table.clear();
  }

  shortText(cursor: ProtoCursor, limit: number): string {
    if (this.texts.values.length > MAX_POOLED_TEXTS) return cursor.text(limit);
    const end = cursor.fieldEnd(limit);
    const text = this.texts.values[this.texts.codeOfBytes(cursor.view, cursor.pos, end)]!;
    cursor.pos = end;
    return text;
  }

  /** A packet's timestamp on the boot-time clock. */
  resolveTime(timestamp: Int, clock: number): Int {
    if (clock !== this.incrementalClock) return timestamp;
    this.now = add(this.now, multiply(timestamp, this.incrementalUnit));
    return this.now;
  }

  readInterned(cursor: ProtoCursor, limit: number): void {
    const tables = [undefined, this.categories, this.eventNames, this.annotationNames];
    cursor.message(limit, (key, end) => {
      const table = (key & 7) === BYTES ? tables[key >>> 3] : undefined;
      if (!table) return false;
      const [, id, name = ""] = cursor.flatMessage(end, [2]);
      if (typeof id === "number") table.set(id | 0, this.texts.values[this.texts.codeOf(String(name))]!);
      return true;
    });
  }

  readDefaults(cursor: ProtoCursor, limit: number, tracks: Tracks): void {
    cursor.message(limit, (key, end) => {
      if (key === tag(58, VARINT)) {
        this.defaultClock = cursor.varint();
      } else if (key === tag(11, BYTES)) {
        cursor.message(end, (inner) => {
          if (inner === tag(11, VARINT)) this.defaultTrack = tracks.at(cursor.varint(), cursor.high);
          return inner === tag(11, VARINT);
        });
      } else {
        return false;
      }
      return true;
    });
  }

  readClocks(cursor: ProtoCursor, limit: number): void {
    const clocks: (Int | undefined)[][] = [];
    cursor.message(limit, (key, end) => {
      if (key === tag(1, BYTES)) clocks.push(cursor.flatMessage(end) as (Int | undefined)[]);
      return key === tag(1, BYTES);
    });
    const incremental = clocks.find(([, , , isIncremental]) => isIncremental);
    if (!incremental) return;
    this.incrementalClock = Number(incremental[1]);
    this.incrementalUnit = incremental[4] ?? 1;
    this.now = clocks.find(([, id]) => id === BOOT_CLOCK)?.[2] ?? incremental[2] ?? 0;
  }
}
