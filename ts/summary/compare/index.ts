import type { Gate } from "../../engine/config/gate.js";
import { sumOf } from "../../support/statistics.js";
import type { Comparison, KernelChange, Side, Verdict } from "../comparison.js";
import {
  doubtOf,
  type NamedSummary,
  notesOrRefusal,
  refuseDoubtfulStalls,
  type Sides,
} from "./comparable.js";
import { limitsOf } from "./gates.js";
import { atEqualCalls, type Conditions, judge, REASONS } from "./judge.js";
import { judgeKernel, type Kernel } from "./kernel.js";
import { matchNames } from "./names.js";
import { pairShapes } from "./shapes.js";

/** A run is of another length if the kernels with this much of its time and of its launches all have other counts. */
const OTHER_LENGTH = { time: 0.9, calls: 0.5 };
/** Kernels too small to matter alone do so together at this many times the least share. */
const TOGETHER = 2;

const ORDER: readonly Verdict[] = ["slower", "added", "faster", "removed", "unsure", "same"];

const amountOf = (kernels: readonly Kernel[], side: "before" | "after", key: "calls" | "total") =>
  sumOf(kernels, (kernel) => sumOf(kernel[side], (one) => one[key]));

function isOfOtherLength(kernels: readonly Kernel[]): boolean {
  const shared = kernels.filter(({ before, after }) => before.length > 0 && after.length > 0);
  const changed = shared.filter(
    (one) => amountOf([one], "before", "calls") !== amountOf([one], "after", "calls"),
  );
  const holds = (key: "calls" | "total", share: number) =>
    amountOf(changed, "before", key) >= share * amountOf(shared, "before", key);
  return holds("total", OTHER_LENGTH.time) && holds("calls", OTHER_LENGTH.calls);
}

/** Why more or fewer calls say nothing about the program, if so. */
function whyPerCall(sides: Sides, kernels: readonly Kernel[]): string | undefined {
  if (isOfOtherLength(kernels)) return "nearly all call counts differ, as between runs of different length";
  const miscounted = sides.find((side) => doubtOf(side, "kernel-counts"));
  return miscounted && `the kernel counts of ${miscounted.name} are in doubt`;
}

function conditionsOf(sides: Sides, kernels: readonly Kernel[], isPerCall: boolean): Conditions {
  const pairs = kernels.flatMap((kernel) => kernel.pairs);
  const shared = pairs.filter(({ before, after }) => before && after);
  const reweighted = sumOf(shared, (pair) => atEqualCalls(pair, 1).before!.time);
  const length = (isPerCall && reweighted / sumOf(shared, ({ before }) => before!.time)) || 1;
  return {
    length,
    whole: length * sumOf(pairs, ({ before }) => before?.time),
    isCountingBiased: sides.filter(({ timesFrom }) => timesFrom === "counter-collection").length === 1,
    isDoubtful: sides.some((side) => doubtOf(side, "durations")),
  };
}

function withSmallOnesTogether(changes: readonly KernelChange[], minShare: number): KernelChange[] {
  const isSmall = ({ reason }: KernelChange) => reason === REASONS.share;
  const matter = sumOf(changes.filter(isSmall), ({ impact }) => impact) >= TOGETHER * minShare;
  return changes.map((change) =>
    matter && isSmall(change) && change.impact > 0
      ? { ...change, verdict: "slower", reason: REASONS.together, ok: false }
      : change,
  );
}

function sideOf({ name, executions, processes, gpus, timesFrom, leftOut }: NamedSummary): Side {
  return { name, executions, processes, gpus, ...(timesFrom && { timesFrom }), leftOut };
}

/** Throws `UsageError` if the sides cannot be compared. */
export function compareSummaries(sides: Sides, gate: Gate): Comparison {
  const [before, after] = sides;
  const kernels = matchNames(before.kernels, after.kernels).map((match): Kernel => {
    const names = [...match.before, ...match.after].map(({ name }) => name);
    return { ...match, pairs: pairShapes(match, before, after), limits: limitsOf(gate, names) };
  });
  const notes = notesOrRefusal(sides, kernels, gate);
  const cause = gate.by ? undefined : whyPerCall(sides, kernels);
  if (cause) notes.push(`${cause}, so times are compared per call; --by total counts the calls too`);
  const isPerCall = Boolean(cause) || gate.by === "call";
  const conditions = conditionsOf(sides, kernels, isPerCall);
  if (conditions.isCountingBiased)
    notes.push("only one side collected counters, which disturbs times, so only large changes are seen");
  if (conditions.isDoubtful) notes.push("durations are in doubt, so the noise counts double");

  const limits = limitsOf(gate);
  const changes = withSmallOnesTogether(
    kernels.flatMap((kernel) => judgeKernel(kernel, isPerCall, conditions)),
    limits.minShare,
  ).sort(
    (a, b) =>
      Number(a.ok) - Number(b.ok) ||
      ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict) ||
      Math.abs(b.impact) - Math.abs(a.impact),
  );
  const noise = [before.allKernels.noise, after.allKernels.noise] as const;
  const judgeTogether = (some: readonly Kernel[]) =>
    judge({ ...limits, kernels: some.map(({ pairs }) => pairs), isPerCall, noise }, conditions);
  const all = judgeTogether(kernels);
  const others = kernels.filter((kernel) => !kernel.limits.isApart);
  const isExcused =
    all.verdict === "slower" && changes.every(({ ok }) => ok) && judgeTogether(others).verdict !== "slower";
  const allKernels = isExcused ? { ...all, verdict: "unsure" as const, reason: REASONS.ownLimits } : all;
  const ok = allKernels.verdict !== "slower" && changes.every((change) => change.ok);
  if (ok) refuseDoubtfulStalls(after, allKernels);
  return {
    schemaVersion: 1,
    ok,
    before: sideOf(before),
    after: sideOf(after),
    allKernels,
    kernels: changes,
    notes,
  };
}
