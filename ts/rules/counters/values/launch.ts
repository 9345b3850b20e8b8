import { AXES } from "../../../model/domains/index.js";
import type { Table } from "../../../model/table.js";

/** The workgroups and waves that one launch of a table needs at a time. */
export class Launch {
  /** NaN if the launch is not known. */
  items = Number.NaN;
  groupSize = Number.NaN;
  /** Exact if every workgroup is full, or else an upper bound, which is infinite if the axes are unknown. */
  mostGroups = Number.NaN;
  private isFull = true;
  private readonly grid;
  private readonly workgroup;
  private readonly axes;

  constructor(table: Table) {
    this.grid = table.column("grid_size");
    this.workgroup = table.column("workgroup_size");
    const axes = AXES.map((axis) => ({
      grid: table.column(`grid_${axis}`),
      workgroup: table.column(`workgroup_${axis}`),
    }));
    this.axes = axes.every(({ grid, workgroup }) => grid && workgroup) ? axes : undefined;
  }

  get isKnown(): boolean {
    return this.items > 0 && this.groupSize > 0;
  }

  /** Returns false if the launch is the last one again. */
  select(row: number): boolean {
    const items = Number(this.grid?.get(row));
    const groupSize = Number(this.workgroup?.get(row));
    if (!this.axes && items === this.items && groupSize === this.groupSize) return false;
    this.items = items;
    this.groupSize = groupSize;
    let groups = this.axes ? 1 : Number.NaN;
    if (this.axes)
      for (const { grid, workgroup } of this.axes)
        groups *= Math.ceil(Number(grid!.get(row)) / Number(workgroup!.get(row)));
    if (Number.isNaN(groups))
      groups = this.items % this.groupSize === 0 ? this.items / this.groupSize : Number.POSITIVE_INFINITY;
    this.mostGroups = groups;
    this.isFull = groups * this.groupSize === this.items;
    return true;
  }

  mostWaves(waveSize: number): number {
    return this.mostGroups * Math.ceil(this.groupSize / waveSize);
  }

  leastWaves(waveSize: number): number {
    return this.isFull ? this.mostWaves(waveSize) : Math.ceil(this.items / waveSize);
  }

  fits(waves: number, waveSize: number): boolean {
    if (waves >= this.leastWaves(waveSize) && waves <= this.mostWaves(waveSize)) return true;
    // CSV prints the grid's size modulo 2^32.
    const itemsPerWave = this.groupSize / Math.ceil(this.groupSize / waveSize);
    return Math.round(waves * itemsPerWave) % 2 ** 32 === this.items;
  }

  describe(waveSizes: readonly number[]): string {
    const needed = waveSizes.map((size) => {
      const [least, most] = [this.leastWaves(size), this.mostWaves(size)];
      const waves =
        least === most ? least : Number.isFinite(most) ? `${least} to ${most}` : `at least ${least}`;
      return `${waves} waves of ${size}`;
    });
    return `${this.items} work-items in groups of ${this.groupSize} make ${needed.join(" or ")}`;
  }
}
