import { agentsOf, architectureOf } from "../../../model/agents.js";
import type { Column } from "../../../model/column.js";
import { traitsOf } from "../../../model/format.js";
import type { Int } from "../../../model/int.js";
import type { Profile } from "../../../model/profile.js";
import type { Row, Table } from "../../../model/table.js";
import { type Times, timesOf } from "../../shared/times.js";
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
  // Laws are bound once for each different name, so it must be one that a GPU can have.
  const architecture = /^gfx\d{1,3}[\da-f]?/.exec(architectureOf(agent) ?? "")?.[0];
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

/** What a law can name beside counters, in the order of their slots. */
export const FACTS = [
  ...["grid_size", "workgroup_size", "min_workgroups", "max_workgroups", "min_waves", "max_waves"],
  ...["max_cus", "max_xccs", "max_cus_per_xcc", "lds_block_size", "resolution"],
  ...["duration", "max_duration", "max_cycles", "max_counted_cycles", "min_counted_cycles"],
];
const [OF_LAUNCH, OF_GPU, LDS, RESOLUTION, OF_DURATION] = [
  "grid_size",
  "max_cus",
  "lds_block_size",
  "resolution",
  "duration",
].map((name) => FACTS.indexOf(name)) as [number, number, number, number, number];

/** If a law with such a fact is broken, the duration may be wrong instead of a counter. */
export function restsOnDuration(name: string): boolean {
  return FACTS.indexOf(name) >= OF_DURATION;
}

/** The GPU, launch and duration of one dispatch at a time. */
export class DispatchFacts {
  readonly launch: Launch;
  gpu = gpuOf(undefined);
  private agent: Int | undefined;
  private readonly unknownGpu = this.gpu;
  private readonly gpus: Map<Int | undefined, Gpu>;
  private readonly agents: Column<Int> | undefined;
  private readonly lds: Column<Int> | undefined;
  private readonly times: Times;

  constructor(
    records: Table,
    profile: Profile,
    /** It keeps the facts here. NaN stands for one that is not known. */
    private readonly facts: Float64Array,
    /** False if the times may be those of another execution than the counters. */
    private readonly hasOwnTimes: boolean,
    private readonly overheadNs: number,
  ) {
    this.launch = new Launch(records);
    this.gpus = new Map(Array.from(agentsOf(records, profile), ([id, agent]) => [id, gpuOf(agent)]));
    this.agents = records.column("agent");
    this.lds = records.column("lds_block_size") ?? records.column("group_segment_size");
    this.times = timesOf(records);
    facts[RESOLUTION] = Number(traitsOf(records.file).truncatesCounters === "instances");
    this.noteGpu();
  }

  get knowsGpus(): boolean {
    return [...this.gpus.values()].some(({ architecture }) => architecture);
  }

  get duration(): number {
    return this.facts[OF_DURATION]!;
  }

  select(row: number): void {
    const agent = this.agents?.get(row);
    const isOtherGpu = agent !== this.agent;
    if (isOtherGpu) {
      this.agent = agent;
      this.gpu = this.gpus.get(agent) ?? this.unknownGpu;
      this.noteGpu();
    }
    if (this.launch.select(row) || isOtherGpu) this.noteLaunch();
    this.facts[LDS] = Number(this.lds?.get(row));
    this.noteDuration(this.times.end(row) - this.times.start(row));
  }

  /** For a launch that is in doubt, so that nothing more is measured against it. */
  forgetLaunch(): void {
    this.launch.items = Number.NaN;
    this.noteLaunch();
  }

  private noteGpu(): void {
    const { cus, xccs = LARGEST.xccs, cusPerXcc } = this.gpu;
    this.facts.set([cus, xccs, cusPerXcc], OF_GPU);
  }

  private noteLaunch(): void {
    const { launch, facts } = this;
    facts[OF_LAUNCH] = launch.items;
    facts[OF_LAUNCH + 1] = launch.groupSize;
    facts[OF_LAUNCH + 2] = Math.ceil(launch.items / launch.groupSize);
    facts[OF_LAUNCH + 3] = launch.mostGroups;
    facts[OF_LAUNCH + 4] = launch.leastWaves(64);
    facts[OF_LAUNCH + 5] = launch.mostWaves(this.gpu.waveSizes[0]!);
    if (!launch.isKnown) facts.fill(Number.NaN, OF_LAUNCH, OF_GPU);
  }

  private noteDuration(span: number): void {
    const { facts, hasOwnTimes, gpu } = this;
    const duration = span > 0 ? span : Number.NaN;
    const workingNs = duration * (hasOwnTimes ? 1 : BORROWED_TIME_FACTOR) + DRAINING_NS;
    const overheadNs = this.overheadNs * (!hasOwnTimes && gpu.hasSeveralXccs ? BORROWED_OVERHEAD_FACTOR : 1);
    const busyNs = hasOwnTimes ? Math.max(0, duration - IDLING_NS) : Number.NaN;
    facts[OF_DURATION] = duration;
    facts[OF_DURATION + 1] = workingNs;
    facts[OF_DURATION + 2] = workingNs * gpu.gigahertz;
    facts[OF_DURATION + 3] = (workingNs + overheadNs) * gpu.gigahertz;
    facts[OF_DURATION + 4] = busyNs * SLOWEST_GIGAHERTZ * (gpu.xccs ?? 1);
  }
}
