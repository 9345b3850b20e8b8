import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { agentsOf } from "./shared/agents.js";
import { tablesWith, WAVE_COUNTERS } from "./shared/wave-counters.js";

const AXES = ["x", "y", "z"] as const;

/** How many waves the launches of a table need. */
class Launches {
  private readonly grid;
  private readonly workgroup;
  private readonly axes;

  constructor(table: Table) {
    this.grid = table.column("grid_size");
    this.workgroup = table.column("workgroup_size");
    this.axes = AXES.map(
      (axis) => [table.column(`grid_${axis}`), table.column(`workgroup_${axis}`)] as const,
    );
  }

  items = 0;
  groupSize = 0;
  /** Exact if every workgroup is full, or else an upper bound, which is infinite if the axes are unknown. */
  private groups = 0;
  private isFull = true;

  /** False if the launch is not known. */
  select(row: number): boolean {
    this.items = Number(this.grid?.get(row));
    this.groupSize = Number(this.workgroup?.get(row));
    let groups = 1;
    for (const [grid, workgroup] of this.axes) {
      groups *=
        grid && workgroup ? Math.ceil(Number(grid.get(row)) / Number(workgroup.get(row))) : Number.NaN;
    }
    if (Number.isNaN(groups)) {
      groups = this.items % this.groupSize === 0 ? this.items / this.groupSize : Number.POSITIVE_INFINITY;
    }
    this.groups = groups;
    this.isFull = groups * this.groupSize === this.items;
    return this.items > 0 && this.groupSize > 0;
  }

  most(waveSize: number): number {
    return this.groups * Math.ceil(this.groupSize / waveSize);
  }

  least(waveSize: number): number {
    return this.isFull ? this.most(waveSize) : Math.ceil(this.items / waveSize);
  }

  fits(waves: number, waveSize: number): boolean {
    if (waves >= this.least(waveSize) && waves <= this.most(waveSize)) return true;
    // CSV prints the grid's size modulo 2^32.
    const itemsPerWave = this.groupSize / Math.ceil(this.groupSize / waveSize);
    return Math.round(waves * itemsPerWave) % 2 ** 32 === this.items;
  }

  describe(waveSize: number): string {
    const [least, most] = [this.least(waveSize), this.most(waveSize)];
    const waves =
      least === most ? least : Number.isFinite(most) ? `${least} to ${most}` : `at least ${least}`;
    return `${waves} waves of ${waveSize}`;
  }
}

export const waves = defineRule({
  id: "counters/waves",
  description: "The waves counted for a dispatch are as many as its grid needs.",
  severity: "warning",
  hint: "Other work on the GPU, preemption, or counters that cover only part of the chip can cause this.",
  undermines: ["counters"],
  needs: ["counter_value"],
  check(context) {
    for (const table of tablesWith(context, WAVE_COUNTERS)) {
      const counters = table
        .column("counter")!
        .map((name) => (WAVE_COUNTERS.includes(name) ? name : undefined));
      const [values, agentIds] = [table.column("value")!, table.column("agent")];
      // A GPU whose waves have 32 lanes also runs kernels that were compiled for 64.
      const agents = [...agentsOf(table, context.profile)];
      const only64 = new Set(
        agents.flatMap(([id, agent]) => (agent.table.cell("wave_front_size", agent.row) === 64 ? [id] : [])),
      );
      const launches = new Launches(table);
      for (let row = 0; row < table.length; row++) {
        const waves = counters.get(row) === undefined ? undefined : values.get(row);
        if (waves === undefined || !Number.isFinite(waves) || !launches.select(row)) continue;
        context.examine(1);
        if (launches.fits(waves, 64)) continue;
        const sizes = only64.has(agentIds?.get(row)) ? undefined : 32;
        if (sizes && launches.fits(waves, sizes)) continue;
        const needed = `${sizes ? `${launches.describe(sizes)} or ` : ""}${launches.describe(64)}`;
        const launch = `${launches.items} work-items in groups of ${launches.groupSize}`;
        context.report({
          message: `${waves} waves do not fit the grid: ${launch} make ${needed}`,
          at: { table, row },
        });
      }
    }
  },
});
