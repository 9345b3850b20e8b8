import { Frame } from "../../formula/fields/frame.js";
import { searcher } from "../../formula/search.js";
import type { Cell } from "../../model/column.js";
import type { Int } from "../../model/int.js";
import type { Profile } from "../../model/profile.js";
import { laterPasses } from "../../model/replay.js";
import type { Topic } from "./topics.js";

/** More different values than this are not listed. */
export const MAX_SET = 32;
/** A topic that would take more characters than this is no longer readable, and is grouped more coarsely. */
const MAX_TEXT = 400_000;
const TEXT_PER_GROUP = 80;

export class Extent {
  min: Int = Number.POSITIVE_INFINITY;
  max: Int = Number.NEGATIVE_INFINITY;

  add(value: Int): void {
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
  }
}

/** How many records a thing had in each sample. Samples come one after another. */
export class Occurrences {
  private readonly earlier = new Extent();
  private samples = 0;
  private sample = -1;
  private count = 0;

  add(sample: number): void {
    if (sample !== this.sample) {
      if (this.samples++ > 0) this.earlier.add(this.count);
      this.sample = sample;
      this.count = 0;
    }
    this.count++;
  }

  /** The fewest and the most, given how many samples there were. */
  among(samples: number): Extent {
    const extent = Object.assign(new Extent(), this.earlier);
    extent.add(this.count);
    if (this.samples < samples) extent.add(0);
    return extent;
  }
}

export class GroupFacts {
  readonly inRuns = new Occurrences();
  readonly inJobs = new Occurrences();
  readonly measured = new Extent();
  readonly sets = new Map<string, Map<Cell, Occurrences>>();
  readonly groups = new Map<string, GroupFacts>();
}

/** What the runs so far have shown of one topic. */
export class Survey {
  readonly root = new GroupFacts();
  /** The columns that some record lacked. */
  readonly lacking = new Set<string>();
  /** The counters that it says nothing of. */
  ignored: readonly string[] = [];
  private text = 0;

  constructor(readonly topic: Topic) {}

  get isUsable(): boolean {
    return this.text <= MAX_TEXT && !this.topic.per.some((name) => this.lacking.has(name));
  }

  add(profile: Profile, run: number, job: number): void {
    const { domain, per, sets = [], measured, except } = this.topic;
    const isLeftOut = except === undefined ? undefined : searcher(except);
    const listed = sets.flat();
    for (const table of profile.preferred(domain)) {
      const frame = new Frame(profile, domain, table);
      const later = laterPasses(table);
      const cell = (name: string, row: number) => {
        const value = frame.column(name)?.get(row);
        if (value === undefined) this.lacking.add(name);
        return value;
      };
      for (let row = 0; row < frame.length && this.text <= MAX_TEXT; row++) {
        if (later.has(row) || isLeftOut?.(table.cell("name", row) ?? "")) continue;
        let group = this.root;
        for (let depth = 0; ; depth++) {
          group.inRuns.add(run);
          group.inJobs.add(job);
          if (depth === per.length) break;
          group = this.groupIn(group, String(cell(per[depth]!, row)));
        }
        if (measured) group.measured.add((cell(measured, row) ?? Number.NaN) as number);
        for (const name of listed) this.list(group, name, cell(name, row), run);
      }
    }
  }

  /** Forgets these counters. Returns false if nothing else was seen. */
  ignore(counters: readonly string[]): boolean {
    const depth = this.topic.per.indexOf("counter");
    if (depth < 0 || counters.length === 0) return true;
    const prune = ({ groups }: GroupFacts, level: number): boolean => {
      for (const [key, inner] of groups)
        if (level === depth ? counters.includes(key) : !prune(inner, level + 1)) groups.delete(key);
      return groups.size > 0;
    };
    this.ignored = counters;
    return prune(this.root, 0);
  }

  private groupIn({ groups }: GroupFacts, key: string): GroupFacts {
    if (!groups.has(key)) {
      groups.set(key, new GroupFacts());
      this.text += key.length + TEXT_PER_GROUP;
    }
    return groups.get(key)!;
  }

  private list({ sets }: GroupFacts, name: string, value: Cell | undefined, run: number): void {
    if (!sets.has(name)) sets.set(name, new Map());
    const values = sets.get(name)!;
    if (value === undefined || values.size > MAX_SET) return;
    if (!values.has(value)) values.set(value, new Occurrences());
    values.get(value)!.add(run);
  }
}
