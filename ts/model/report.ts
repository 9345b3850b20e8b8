import type { Location } from "./location.js";
import type { Relation } from "./passes/names.js";

/** An error: the output contradicts itself or its format. A warning: healthy profilers do this too. */
export type Severity = "error" | "warning";

export type Status = "passed" | "failed" | "warned" | "not-applicable" | "crashed";

/** What a profile is used for: counting kernels, their durations, the order of events, and counter values. */
export type Aspect = "kernel-counts" | "durations" | "order" | "counters";

/** Whether one aspect of a run can be used. */
export interface AspectVerdict {
  aspect: Aspect;
  verdict: "consistent" | "doubtful" | "wrong" | "not-checked";
  reason: string;
  /** The counters that it is about. Without them, a verdict on `counters` is about all. */
  counters?: string[];
  /** Set if those counters do not count at all. */
  dead?: true;
}

/** What a run was recorded on, and what it holds. */
export interface Contents {
  /** The models that its kernels ran on or, if it has none, those of its machine. */
  gpus: { name: string; architecture?: string; count: number }[];
  /** By domain. A record that is in several formats counts once. */
  records: Record<string, number>;
}

/** A record that a finding is about. Integers are decimal strings. */
export interface RecordSnapshot {
  location: Location;
  domain: string;
  cells: Record<string, string>;
  /** Set if its name is too long for `cells`. */
  wholeName?: string;
}

export interface Finding {
  message: string;
  severity: Severity;
  locations: Location[];
  records?: RecordSnapshot[];
}

export interface RuleResult {
  rule: string;
  status: Status;
  /** Records looked at. One that is in three files counts three times. */
  examined: number;
  /** Exact, while `findings` holds only the first few. */
  violations: number;
  findings: Finding[];
  /** Violations that are only a further place of one of the `findings`, in another format. */
  merged?: number;
  /** One line on what was found or, if the rule is not applicable, why. */
  summary?: string;
  /** The usual cause, or the profiler flag that mends it. */
  hint?: string;
  /** Violations that the config accepts. They are not counted in `violations`. */
  accepted?: number;
  /** What its violations put in doubt. */
  undermines?: AspectVerdict[];
  /** If it is not applicable, what the user can do to get this check. */
  remedy?: string;
}

/** A record on a timeline. Times are nanoseconds, as decimal strings. */
export interface Span {
  /** Its thread, queue or track. */
  lane: string;
  domain: string;
  name: string;
  start: string;
  end: string;
  /** Set if the finding is about this record: the file that gives it these times. */
  file?: string;
}

/** The records around one finding. */
export interface Timeline {
  rule: string;
  /** The index in that rule's `findings`. */
  finding: number;
  start: string;
  end: string;
  spans: Span[];
  /** The domains that have more records between `start` and `end` than were kept. */
  thinned: string[];
}

export interface KernelTime {
  name: string;
  calls: number;
  /** Nanoseconds, as a decimal string. */
  total: string;
  /** Nanoseconds. Absent if the run has only statistics. */
  median?: number;
  p90?: number;
}

/** The violations that concern one kernel. */
export interface KernelViolations {
  kernel: string;
  /** Exact counts, by the id of the rule. */
  byRule: Record<string, number>;
}

/** What the HTML report draws. Its size does not depend on the run's. */
export interface Overview {
  /** The kernels that took longest in total, longest first. */
  kernels: KernelTime[];
  /** The rest, summed. */
  otherKernels?: { names: number; calls: number; total: string };
  /** The records that are not in `kernels`, as a rule found them wrong. */
  leftOut?: number;
  timelines: Timeline[];
  /** The kernels with most violations, most first. */
  violations?: KernelViolations[];
  /** What holds when a rule passes, by its id. */
  descriptions?: Record<string, string>;
}

export interface RunReport {
  name: string;
  ok: boolean;
  /** Set if warnings count as failures. */
  strict?: true;
  files: string[];
  results: RuleResult[];
  contents?: Contents;
  /** One verdict for each aspect, and for each counter. */
  aspects?: AspectVerdict[];
  /** The same in one sentence. */
  usable?: string;
  overview?: Overview;
}

export interface Report {
  schemaVersion: 1;
  ok: boolean;
  runs: RunReport[];
  /** What concerns the runs together. */
  results: RuleResult[];
  /** How the runs relate, if the user said so. */
  runsAre?: Relation;
  /** The runs that are passes of one measurement. */
  measurements?: { name: string; runs: string[] }[];
  /** What was named, or looks like profiler output, and was not read. */
  ignored: { file: string; reason: string }[];
}

export function isFailure({ status }: RuleResult, strict = false): boolean {
  return status === "failed" || status === "crashed" || (strict && status === "warned");
}

/** A run's report becomes that of a job with this one run. */
export function asReport(report: Report | RunReport): Report {
  return "runs" in report
    ? report
    : { schemaVersion: 1, ok: report.ok, runs: [report], results: [], ignored: [] };
}
