/** Multiplexing has a handful of groups. Past this many, a file is too irregular to say what each dispatch is due. */
const MAX_GROUPS = 256;

type Has = (slot: number) => boolean;

/** The groups of counters that the dispatches of one GPU have, in their order. */
export class CounterGroups {
  /** The slots of each group, by its fingerprint, in order of first appearance. */
  private readonly groups = new Map<number, number[]>();
  private readonly order: number[] = [];
  private dispatches = 0;
  /** How many dispatches in a row have one group. Unknown until the second group comes. */
  private interval = 0;
  private takesTurns = true;
  private knownGaps: Map<number, number[]> | undefined;

  constructor(private readonly slots: number) {}

  add(has: Has): void {
    const group = this.fingerprint(has);
    const { order } = this;
    if (!this.groups.has(group) && order.length < MAX_GROUPS) {
      if (order.length === 1) this.interval = this.dispatches;
      // A new group is due only during the first round.
      if (this.dispatches !== order.length * this.interval) this.takesTurns = false;
      order.push(group);
      this.groups.set(group, Array.from({ length: this.slots }, (_, slot) => slot).filter(has));
    }
    if (this.interval > 0 && group !== order[Math.floor(this.dispatches / this.interval) % order.length])
      this.takesTurns = false;
    this.dispatches++;
  }

  get hasGaps(): boolean {
    return this.gaps.size > 0;
  }

  /** The slots that a dispatch should have had as well. */
  lacking(has: Has): readonly number[] {
    return this.gaps.get(this.fingerprint(has)) ?? [];
  }

  /** A group that is part of another has lost the rest, unless the groups took turns for two whole rounds. */
  private get gaps(): Map<number, number[]> {
    if (this.knownGaps) return this.knownGaps;
    this.knownGaps = new Map();
    if (this.takesTurns && this.dispatches >= 2 * this.interval * this.order.length) return this.knownGaps;
    const largestFirst = [...this.groups.values()]
      .sort((a, b) => b.length - a.length)
      .map((slots) => new Set(slots));
    for (const [group, slots] of this.groups) {
      const whole = largestFirst.find(
        (other) => other.size > slots.length && slots.every((slot) => other.has(slot)),
      );
      if (whole)
        this.knownGaps.set(
          group,
          [...whole].filter((slot) => !slots.includes(slot)),
        );
    }
    return this.knownGaps;
  }

  private fingerprint(has: Has): number {
    let hash = 0;
    for (let slot = 0; slot < this.slots; slot++)
      if (has(slot)) hash = Math.imul(hash ^ (hash >>> 15) ^ (slot + 1), 0x9e3779b1);
    return hash;
  }
}
