import type { Cell, Column } from "../../../model/column.js";
import type { Table } from "../../../model/table.js";

/** Every kernel for a GPU that can run waves of 32 is reported with this many scalar registers. */
const SGPRS_OF_RADEON = 128;

/**
 * Where a GPU may run waves of 32 or of 64, a count that is doubled or halved still fits the grid.
 * But a kernel is compiled for one size, so its other dispatches tell.
 */
export class WaveSizes {
  /** By kernel: how many dispatches fit only waves of 32, and how many only waves of 64. */
  private readonly votes = new Map<Cell | undefined, { 32: number; 64: number }>();
  private readonly kernels: Column<Cell> | undefined;
  private readonly isOneSize: boolean;

  constructor(records: Table, hasAgents: boolean) {
    const sgprs = hasAgents ? undefined : records.column("sgpr_count")?.bounds();
    this.isOneSize = sgprs !== undefined && sgprs.min > 0 && sgprs.max < SGPRS_OF_RADEON;
    this.kernels = records.column("kernel_id") ?? records.column("name");
  }

  /** Returns true if the dispatch's fellows have shown the other size. */
  vote(record: number, size: 32 | 64): boolean {
    if (!this.kernels) return false;
    const key = this.keyOf(record);
    const votes = this.votes.get(key) ?? this.votes.set(key, { 32: 0, 64: 0 }).get(key)!;
    votes[size]++;
    return votes[32] > 0 && votes[64] > 0;
  }

  /** The size that most of the dispatch's fellows show. */
  usualFor(record: number): 32 | 64 | undefined {
    const votes = this.votes.get(this.keyOf(record));
    if (!votes) return undefined;
    if (votes[32] === votes[64]) return this.isOneSize ? 64 : 32;
    return votes[32] > votes[64] ? 32 : 64;
  }

  private keyOf(record: number): Cell | undefined {
    return this.isOneSize ? undefined : this.kernels?.get(record);
  }
}
