import { NO_ROW } from "../../../model/row-index.js";
import type { Table } from "../../../model/table.js";
import type { RuleContext } from "../../rule.js";
import { isAllZero } from "../../shared/counter-values.js";
import { agentsOf } from "./agents.js";
import { BY_XCC, DispatchValues } from "./dispatch-values.js";

/** Every catalogue defines the last two as the first, summed. */
const WAVE_COUNTERS = ["SQ_WAVES", "SQ_WAVES_sum", "Wavefronts"];
const CYCLE_COUNTERS = ["SQ_WAVE_CYCLES", "SQ_WAVE_CYCLES_sum"];
const AXES = ["x", "y", "z"] as const;

function tablesWith({ profile, skip }: RuleContext, ...groups: string[][]): Table[] {
  const tables = profile.preferred("counter_value").filter((table) => {
    const collected = table.column("counter")?.distinct();
    return (
      table.column("value") !== undefined &&
      groups.every((names) => names.some((name) => collected?.has(name)))
    );
  });
  const needed = groups.map(([name]) => name).join(" with ");
  const whole = tables.filter((table) => !table.stores("xcc"));
  skip(whole.length > 0 ? "every counter is 0" : tables[0] ? BY_XCC : `the run did not collect ${needed}`);
  // A file of nothing but zeros has one cause, which `counters/all-zero` reports.
  return whole.filter((table) => !isAllZero(table));
}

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

export function checkWaves(context: RuleContext): void {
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
}

export function checkWaveCycles(context: RuleContext): void {
  for (const table of tablesWith(context, WAVE_COUNTERS, CYCLE_COUNTERS)) {
    const dispatch = new DispatchValues(table, [...WAVE_COUNTERS, ...CYCLE_COUNTERS]);
    const { rows, sums, names } = dispatch;
    const firstPresent = (from: number, to: number) => {
      for (let slot = from; slot < to; slot++) if (rows[slot] !== NO_ROW) return slot;
      return undefined;
    };
    dispatch.forEach(() => {
      const waves = firstPresent(0, WAVE_COUNTERS.length);
      const cycles = firstPresent(WAVE_COUNTERS.length, names.length);
      if (waves === undefined || cycles === undefined) return;
      context.examine(1);
      if (sums[cycles] !== 0 || !(sums[waves]! > 0)) return;
      context.report({
        message: `is 0, though ${names[waves]} is ${sums[waves]} and a wave takes at least one cycle`,
        at: [cycles, waves].map((slot) => ({ table, row: rows[slot]! })),
      });
    });
  }
}
