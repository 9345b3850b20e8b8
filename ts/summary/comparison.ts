import type { Summary } from "./summary.js";

export type Verdict = "slower" | "faster" | "same" | "unsure" | "added" | "removed";

/** A count, a resource or a counter that differs between the sides. */
export interface Difference {
  kind: "calls" | "shape" | "resource" | "counter";
  name: string;
  before: number | string;
  after: number | string;
  /** Set if it is a regression by itself. */
  fails?: true;
}

/** The verdict on some time. Changes are fractions: 0.089 is 8.9% slower. */
export interface TimeChange {
  verdict: Verdict;
  /** Null unless both sides have times. */
  change: number | null;
  /** How large a change chance alone can bring. */
  noise?: number;
  /** The time that it adds, as a fraction of the time of all kernels. */
  impact: number;
  /** Why the verdict is not what `change` suggests. */
  reason?: string;
  /** Calls and nanoseconds in one execution. */
  before?: { calls: number; total?: number };
  after?: { calls: number; total?: number };
}

export interface KernelChange extends TimeChange {
  name: string;
  /** Set if the kernel's launch shapes fared differently, and this is about some of them. */
  shape?: string;
  ok: boolean;
  differences: Difference[];
}

export type Side = { name: string } & Pick<
  Summary,
  "executions" | "processes" | "gpus" | "timesFrom" | "leftOut"
>;

export interface Comparison {
  schemaVersion: 1;
  /** False if there is a regression. */
  ok: boolean;
  before: Side;
  after: Side;
  allKernels: TimeChange;
  /** The regressions first, and among them the one that costs most. */
  kernels: KernelChange[];
  /** What the reader should know to weigh the verdicts. */
  notes: string[];
  /** The stored summary that was written, if one was. */
  updated?: string;
}
