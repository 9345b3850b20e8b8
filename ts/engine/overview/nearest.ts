import type { Row, Table } from "../../model/table.js";

/** Times as doubles, which is close enough to choose by. What is reported is read again, exactly. */
export interface Interval {
  from: number;
  to: number;
}

export interface Neighbour extends Row {
  /** The time between the record and the interval; 0 if they overlap. */
  gap: number;
}

/** Rows are visited out of order. In time order each would be nearer than the last, and displace a kept one. */
const STRIDE = 257;

class Nearest {
  private readonly kept: Neighbour[] = [];
  private worstGap = Infinity;

  constructor(
    private readonly interval: Interval,
    private readonly size: number,
  ) {}

  offer(table: Table, row: number, start: number, end: number): void {
    const gap = Math.max(0, start - this.interval.to, this.interval.from - end);
    if (gap >= this.worstGap) return;
    if (this.kept.push({ table, row, gap }) >= 2 * this.size) this.worstGap = this.best().at(-1)!.gap;
  }

  best(): Neighbour[] {
    this.kept.sort((a, b) => a.gap - b.gap).splice(this.size);
    return this.kept;
  }
}

/** For each interval, the `size` records that are nearest to it, nearest first. The tables are read once. */
export function nearestRecords(
  tables: readonly Table[],
  intervals: readonly Interval[],
  size: number,
): Neighbour[][] {
  const searches = intervals.map((interval) => new Nearest(interval, size));
  for (const table of tables) {
    const [starts, ends] = [table.column("start")!, table.column("end")!];
    for (let first = 0; first < STRIDE; first++) {
      for (let row = first; row < table.length; row += STRIDE) {
        const start = Number(starts.get(row));
        const end = Number(ends.get(row));
        if (Number.isNaN(start + end)) continue;
        for (const search of searches) search.offer(table, row, start, end);
      }
    }
  }
  return searches.map((search) => search.best());
}
