import type { AspectVerdict, Contents } from "../model/report.js";
import { quote } from "../support/wording.js";

export const SUMMARY_FORMAT = "rocprof-check-summary";

/** The standard deviations between executions, each as a fraction of its mean. */
export interface Noise {
  executions: number;
  total: number;
  clipped: number;
  /** Of `clipped` over `calls`. */
  perCall: number;
}

/** What some launches took in one execution; over several, the mean. Times are nanoseconds. */
export interface Timing {
  calls: number;
  total?: number;
  /** `total`, with the slowest 2% of each shape's launches cut down to the next slowest. */
  clipped?: number;
  /** The standard error of `clipped` within an execution, as a fraction of it. */
  jitter?: number;
  noise?: Noise;
}

export interface ShapeSummary extends Timing {
  /** Work-items along each axis, or their product. Absent for all the shapes that are not listed or not known. */
  grid?: number[];
  workgroup?: number[];
  median?: number;
}

/** The most that any launch had. LDS is bytes per workgroup, and scratch bytes per work-item. */
export interface Resources {
  vgprs?: number;
  accumVgprs?: number;
  sgprs?: number;
  lds?: number;
  scratch?: number;
}

export interface KernelSummary extends Timing, Resources {
  name: string;
  /** Its fraction of the time of all kernels. */
  share?: number;
  median?: number;
  p90?: number;
  min?: number;
  max?: number;
  /** The standard deviation of its launches, as a fraction of their mean. */
  spread?: number;
  shapes: ShapeSummary[];
  /** The mean of each counter over the launches that have it. */
  counters?: Record<string, number>;
}

/** The copies of one direction, or the calls of one function. */
export interface Activity {
  domain: string;
  name: string;
  calls: number;
  total: number;
  bytes?: number;
}

/** How one process used one GPU, from the start of its first kernel there to the end of its last. */
export interface GpuUse {
  /** Counts the processes of an execution from 0. */
  process: number;
  agent?: number;
  busy: number;
  idle: number;
}

export interface Selection {
  /** Only the kernels, copies and calls that were launched in a ROCTx range of this name, or with these words in it. `*` is any text. */
  range?: string | undefined;
  /** Only the kernels that meet this formula. */
  where?: string | undefined;
}

/** What a job measured. Its JSON is the stored summary. */
export interface Summary {
  format: typeof SUMMARY_FORMAT;
  schemaVersion: 1;
  /** The repeats and passes that the times are a mean of. */
  executions: number;
  /** The processes of one execution, which are added up. */
  processes: number;
  gpus: Contents["gpus"];
  /** Where the times are from. Collecting counters disturbs them. */
  timesFrom?: "trace" | "counter-collection" | "statistics";
  /** Set if only some records count. */
  selection?: Selection;
  /** Records that a rule found wrong. */
  leftOut: number;
  /** What the check found wrong or doubtful. A counter that is wrong is not listed under any kernel. */
  doubts: AspectVerdict[];
  /** A line on each file that was not read. */
  ignored?: string[];
  allKernels: Timing;
  /** The longest in total first, but by name in the stored file. */
  kernels: KernelSummary[];
  gpuUse: GpuUse[];
  copies: Activity[];
  calls: Activity[];
}

export const RESOURCE_LABELS: Record<keyof Resources, string> = {
  vgprs: "VGPRs",
  accumVgprs: "AGPRs",
  sgprs: "SGPRs",
  lds: "LDS",
  scratch: "scratch",
};

export const RESOURCES = Object.keys(RESOURCE_LABELS) as (keyof Resources)[];

/** `4096x1x1 / 256x1x1`: the grid, and then the workgroup. */
export function describeShape({ grid, workgroup }: Pick<ShapeSummary, "grid" | "workgroup">): string {
  return [grid, workgroup].flatMap((sizes) => (sizes?.length ? sizes.join("x") : [])).join(" / ");
}

export function describeSelection({ selection: { range, where } = {} }: Pick<Summary, "selection">): string {
  const parts = [range && `in the range ${quote(range)}`, where && `where ${where}`].filter(Boolean);
  return parts.length > 0 ? `the kernels ${parts.join(" ")}` : "";
}
