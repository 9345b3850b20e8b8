import { add, type Int, multiply, subtract } from "../../model/int.js";
import type { Table } from "../../model/table.js";

/** What the statistics of a set of durations follow from. */
export class Figures {
  calls = 0;
  total: Int = 0;
  min: Int = Number.POSITIVE_INFINITY;
  max: Int = Number.NEGATIVE_INFINITY;
  /** The sum of squares in two parts, so that most additions need no bigint. */
  private smallSquares = 0;
  private largeSquares = 0n;

  /** `row` is the first record. */
  constructor(readonly row: number) {}

  add(duration: Int): void {
    this.calls++;
    this.total = add(this.total, duration);
    if (duration < this.min) this.min = duration;
    if (duration > this.max) this.max = duration;
    const squares = add(this.smallSquares, multiply(duration, duration));
    if (typeof squares === "bigint") this.largeSquares += squares;
    this.smallSquares = typeof squares === "bigint" ? 0 : squares;
  }

  /** The minimum and the maximum stay as they were. */
  remove(duration: Int): void {
    this.calls--;
    this.total = subtract(this.total, duration);
    this.largeSquares -= BigInt(duration) ** 2n;
  }

  include(other: Figures): void {
    this.calls += other.calls;
    this.total = add(this.total, other.total);
    if (other.min < this.min) this.min = other.min;
    if (other.max > this.max) this.max = other.max;
    this.largeSquares += other.sumOfSquares;
  }

  get sumOfSquares(): bigint {
    return this.largeSquares + BigInt(this.smallSquares);
  }

  get variance(): number {
    const [calls, total] = [BigInt(this.calls), BigInt(this.total)];
    return this.calls < 2
      ? 0
      : Number(calls * this.sumOfSquares - total * total) / Number(calls * (calls - 1n));
  }

  /** As the profiler works it out: both squares modulo 2^64, and the rest in doubles. */
  get writtenVariance(): number {
    const wrapped = (value: bigint) => Number(BigInt.asUintN(64, value));
    return this.calls < 2
      ? 0
      : (wrapped(this.sumOfSquares) - wrapped(BigInt(this.total) ** 2n) / this.calls) / (this.calls - 1);
  }

  get wraps(): boolean {
    return this.calls > 1 && BigInt(this.total) ** 2n >= 2n ** 64n;
  }
}

export interface Recomputed {
  all: Figures;
  byName: Map<string | undefined, Figures>;
}

const recomputed = new WeakMap<Table, Recomputed>();

export function figuresOf(records: Table): Recomputed {
  const known = recomputed.get(records);
  if (known) return known;
  const [names, starts, ends] = [records.column("name"), records.column("start")!, records.column("end")!];
  const result: Recomputed = { all: new Figures(0), byName: new Map() };
  for (let row = 0; row < records.length; row++) {
    const name = names?.get(row);
    let figures = result.byName.get(name);
    if (!figures) {
      figures = new Figures(row);
      result.byName.set(name, figures);
    }
    const duration = subtract(ends.get(row) ?? 0, starts.get(row) ?? 0);
    figures.add(duration);
    result.all.add(duration);
  }
  recomputed.set(records, result);
  return result;
}

/** Doubles that come of the same sums by another route differ by no more. */
const ROUNDING = 1e-12;

/** Whether a printed figure stands for a value, to half a unit of its last digit. */
export function isPrintOf(printed: number, value: number, precision = 0): boolean {
  return Math.abs(printed - value) <= precision + (Math.abs(value) + 1e-3) * ROUNDING;
}
