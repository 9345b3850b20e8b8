import type { Column } from "../../../model/column.js";
import { traitsOf } from "../../../model/format.js";
import type { Int } from "../../../model/int.js";
import type { Profile } from "../../../model/profile.js";
import type { Row, Table } from "../../../model/table.js";
import { agentsOf, architectureOf } from "../shared/agents.js";
import { Launch } from "./launch.js";

/** Upper bounds over all GPUs, for a run that does not describe its own. */
const LARGEST = { cus: 320, xccs: 8, cusPerDie: 128, cusPerXcc: 40, megahertz: 2500 };
/** A Radeon boosts well past the clock that it reports. */
const BOOST = 1.4;
/** A tenth of the lowest clock that a GPU works at, since a list of agents may overstate the XCCs. */
const SLOWEST_GIGAHERTZ = 0.05;
/** Caches are written back after the kernel's end, and are counted with it. */
const DRAINING_NS = 20_000;
/** Below this, a duration is too uncertain to demand cycles of it. */
const IDLING_NS = 1_000_000;
/** How much longer a kernel may take in the execution that was counted than in the one that was timed. */
const BORROWED_TIME_FACTOR = 2;
/** rocprofv2 starts the XCCs' counters one by one, and has counted for ten times as long as the kernel ran. */
const BORROWED_OVERHEAD_FACTOR = 20;

export const DEFAULT_OVERHEAD_NS = 250_000;

export interface Gpu {
  architecture: string | undefined;
  /** A GPU whose waves have 32 lanes also runs kernels that were compiled for 64. */
  waveSizes: readonly number[];
  cus: number;
  cusPerXcc: number;
  /** Undefined if the run does not say. */
  xccs: number | undefined;
  hasSeveralXccs: boolean;
  gigahertz: number;
}

function gpuOf(agent: Row | undefined): Gpu {
  const property = (name: "cu_count" | "num_xcc" | "max_engine_clk_fcompute" | "wave_front_size") =>
    Number(agent?.table.cell(name, agent.row)) || undefined;
  const [cus, xccs] = [property("cu_count"), property("num_xcc")];
  const architecture = architectureOf(agent);
  const hasSeveralXccs = xccs ? xccs > 1 : /^gfx9[45]/.test(architecture ?? "");
  return {
    architecture,
    hasSeveralXccs,
    waveSizes: property("wave_front_size") === 64 ? [64] : [32, 64],
    cus: cus ?? LARGEST.cus,
    cusPerXcc: hasSeveralXccs ? LARGEST.cusPerXcc : (cus ?? LARGEST.cusPerDie),
    xccs,
    gigahertz: (BOOST * (property("max_engine_clk_fcompute") ?? LARGEST.megahertz)) / 1000,
  };
}

/** The GPU, launch and duration of one dispatch at a time. NaN stands for what is not known. */
export class Setting {
  readonly launch: Launch;
  readonly cutsFractions: boolean;
  gpu = gpuOf(undefined);
  private row = 0;
  private knownDuration: number | undefined;
  private readonly unknownGpu = this.gpu;
  private readonly gpus: Map<Int | undefined, Gpu>;
  private readonly columns: Record<"agent" | "duration" | "lds", Column<Int> | undefined>;

  constructor(
    table: Table,
    profile: Profile,
    /** False if the times may be those of another execution than the counters. */
    private readonly hasOwnTimes: boolean,
    private readonly overheadNs: number,
  ) {
    this.launch = new Launch(table);
    this.cutsFractions = traitsOf(table.file).truncatesCounters === "instances";
    this.gpus = new Map(Array.from(agentsOf(table, profile), ([id, agent]) => [id, gpuOf(agent)]));
    this.columns = {
      agent: table.column("agent"),
      duration: table.column("duration"),
      lds: table.column("lds_block_size") ?? table.column("group_segment_size"),
    };
  }

  select(row: number): void {
    this.row = row;
    this.knownDuration = undefined;
    this.gpu = this.gpus.get(this.columns.agent?.get(row)) ?? this.unknownGpu;
    this.launch.select(row);
  }

  get duration(): number {
    this.knownDuration ??= Number(this.columns.duration?.get(this.row));
    return this.knownDuration > 0 ? this.knownDuration : Number.NaN;
  }

  get ldsBytes(): number {
    return Number(this.columns.lds?.get(this.row));
  }

  /** The longest that the kernel's own work can have been counted for. */
  get workingNs(): number {
    return this.duration * (this.hasOwnTimes ? 1 : BORROWED_TIME_FACTOR) + DRAINING_NS;
  }

  /** The longest that the counters can have been running. */
  get countingNs(): number {
    const isSlowToStart = !this.hasOwnTimes && this.gpu.hasSeveralXccs;
    return this.workingNs + this.overheadNs * (isSlowToStart ? BORROWED_OVERHEAD_FACTOR : 1);
  }

  /** The fewest cycles of all XCCs together. */
  get leastCycles(): number {
    const busyNs = this.hasOwnTimes ? Math.max(0, this.duration - IDLING_NS) : Number.NaN;
    return busyNs * SLOWEST_GIGAHERTZ * (this.gpu.xccs ?? 1);
  }
}

interface Fact {
  read(setting: Setting): number;
  /** What it rests on, and so may be at fault in place of a counter. */
  from?: "duration";
}

const ofLaunch = (read: (launch: Launch, gpu: Gpu) => number): Fact => ({
  read: ({ launch, gpu }) => (launch.isKnown ? read(launch, gpu) : Number.NaN),
});
const ofDuration = (read: Fact["read"]): Fact => ({ read, from: "duration" });

/** What a law can name beside counters. */
export const FACTS: Record<string, Fact> = {
  grid_size: ofLaunch(({ items }) => items),
  workgroup_size: ofLaunch(({ groupSize }) => groupSize),
  min_workgroups: ofLaunch(({ items, groupSize }) => Math.ceil(items / groupSize)),
  max_workgroups: ofLaunch(({ mostGroups }) => mostGroups),
  min_waves: ofLaunch((launch) => launch.leastWaves(64)),
  max_waves: ofLaunch((launch, { waveSizes }) => launch.mostWaves(waveSizes[0]!)),
  lds_block_size: { read: ({ ldsBytes }) => ldsBytes },
  max_cus: { read: ({ gpu }) => gpu.cus },
  max_xccs: { read: ({ gpu }) => gpu.xccs ?? LARGEST.xccs },
  max_cus_per_xcc: { read: ({ gpu }) => gpu.cusPerXcc },
  resolution: { read: ({ cutsFractions }) => Number(cutsFractions) },
  duration: ofDuration(({ duration }) => duration),
  max_duration: ofDuration(({ workingNs }) => workingNs),
  max_cycles: ofDuration(({ workingNs, gpu }) => workingNs * gpu.gigahertz),
  max_counted_cycles: ofDuration(({ countingNs, gpu }) => countingNs * gpu.gigahertz),
  min_counted_cycles: ofDuration(({ leastCycles }) => leastCycles),
};
