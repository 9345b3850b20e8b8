import { describeGpus } from "../../reporters/glance.js";
import { showNumber, showPercent } from "../../reporters/numbers.js";
import { LOG_WIDTH } from "../../reporters/terminal.js";
import { groupBy } from "../../support/group-by.js";
import { tellApart } from "../../support/tell-apart.js";
import { count, showDuration } from "../../support/wording.js";
import { NOTABLE_CLIPPING, REASONS } from "../compare/judge.js";
import type { Comparison, Difference, KernelChange, Side, TimeChange } from "../comparison.js";
import { rounded } from "../measure/tally.js";
import { describeBasis, type Sheet, type SheetRow, type Tone } from "./sheet.js";

const ALL_KERNELS = "all kernels";

const MAX_DIFFERENCES = 6;
const HEADLINE = { width: LOG_WIDTH - "NOT OK ".length, shortestName: 40 };
const MAX_SHOWN = 30;
/** A kernel with this share of the time is shown even if it did not change. */
const NOTABLE_SHARE = 0.01;
/** The last digit of a change as it is shown. */
const SHOWN_STEP = 0.001;

export function showChange({ change }: Pick<TimeChange, "change">): string {
  if (change === null) return "";
  const size = showPercent(Math.abs(change));
  return size === showPercent(0) ? size : `${change < 0 ? "-" : "+"}${size}`;
}

const showTotal = (side: TimeChange["before"]) =>
  side?.total === undefined ? "" : showDuration(side.total, 4);
const showAmount = (amount: number | string) =>
  typeof amount === "string" ? amount : showNumber(rounded(amount, 6));

export function describeDifferences(differences: readonly Difference[]): string {
  const texts = [...differences]
    .sort((a, b) => Number(!a.fails) - Number(!b.fails))
    .slice(0, MAX_DIFFERENCES)
    .map(
      ({ name, before, after, fails }) =>
        `${name} ${showAmount(before)} → ${showAmount(after)}${fails ? " (fails)" : ""}`,
    );
  const left = differences.length - texts.length;
  return [...texts, ...(left > 0 ? [`${left} more`] : [])].join(", ");
}

export const labelOf = ({ name, shape }: KernelChange) => (shape ? `[${shape}] ${name}` : name);

export function shortLabels({ kernels }: Comparison, room: number): (change: KernelChange) => string {
  const short = tellApart(kernels.map(labelOf), room);
  return (change) => short(labelOf(change));
}

export function toneOf({ ok, verdict }: KernelChange): Tone | undefined {
  return !ok ? "failed" : verdict === "faster" ? "passed" : verdict === "same" ? undefined : "warned";
}

/** The verdict on all kernels together, in the form of one on a kernel. */
export function wholeOf({ allKernels }: Comparison): KernelChange {
  return { ...allKernels, name: ALL_KERNELS, ok: allKernels.verdict !== "slower", differences: [] };
}

/** The change leaves out stalls and the totals beside it do not, so where they disagree it takes both figures. */
function describeReason({ reason, change, before, after }: TimeChange): string | undefined {
  if (change === null || !before?.total || !after?.total || before.calls !== after.calls) return reason;
  const ofTotals = after.total / before.total - 1;
  const gap = Math.abs(ofTotals - change);
  if (gap <= (ofTotals * change < 0 ? SHOWN_STEP : NOTABLE_CLIPPING * (1 + change))) return reason;
  const both = `${showChange({ change: ofTotals })} with a few slow launches, which the change leaves out`;
  return reason && reason !== REASONS.clipped ? `${reason}; ${both}` : both;
}

const detailOf = (change: KernelChange) =>
  [describeReason(change), describeDifferences(change.differences)].filter(Boolean).join("; ");

/** "slower: +8.9%, 9.198 s → 10.02 s; scratch 0 → 4,096" */
export function describeChange(change: KernelChange): string {
  const totals = [change.before, change.after].map(showTotal).filter(Boolean).join(" → ");
  const figures = [showChange(change), totals].filter(Boolean).join(", ");
  return [`${change.verdict}${figures && `: ${figures}`}`, detailOf(change)].filter(Boolean).join("; ");
}

/** Those worth a line, in their order, and then the rest. */
export function byInterest({
  kernels,
  allKernels,
}: Comparison): [notable: KernelChange[], rest: KernelChange[]] {
  const least = NOTABLE_SHARE * (allKernels.before?.total ?? 0);
  const isNotable = ({ ok, verdict, before, after, differences }: KernelChange) =>
    !ok ||
    (verdict !== "same" && verdict !== "unsure") ||
    Math.max(before?.total ?? 0, after?.total ?? 0) >= least ||
    differences.some(({ kind }) => kind === "resource");
  return [kernels.filter(isNotable), kernels.filter((kernel) => !isNotable(kernel))];
}

function rowOf(change: KernelChange): SheetRow {
  const { verdict, noise, before, after } = change;
  const margin = noise === undefined ? "" : `±${showPercent(noise, noise < 0.1 ? 1 : 0)}`;
  return {
    name: labelOf(change),
    cells: [verdict, showChange(change), margin, showTotal(before), showTotal(after)],
    detail: detailOf(change),
    tone: toneOf(change),
  };
}

function headlineOf(comparison: Comparison): string {
  const { kernels, allKernels, updated, after } = comparison;
  if (updated) return `stored the summary of ${after.name} in ${updated}`;
  const failed = kernels.filter(({ ok }) => !ok);
  const whole = allKernels.change === null ? "" : `; ${ALL_KERNELS} together ${showChange(allKernels)}`;
  if (comparison.ok)
    return `no regression${whole}${allKernels.verdict === "unsure" ? `, ${allKernels.reason}` : ""}`;
  const [first] = failed;
  if (!first) return `${ALL_KERNELS} together are ${showPercent(allKernels.change!)} slower`;
  const fault =
    first.verdict === "slower"
      ? `is ${showPercent(first.change!)} slower`
      : `has ${describeDifferences(first.differences.filter(({ fails }) => fails).slice(0, 1)).replace(" (fails)", "")}`;
  const more = failed.length > 1 ? `, among ${count(failed.length, "regression")}` : "";
  const rest = ` ${fault}${more}${whole}`;
  return shortLabels(comparison, Math.max(HEADLINE.shortestName, HEADLINE.width - rest.length))(first) + rest;
}

function describeSide(side: Side): string {
  return `${side.name}: ${[describeBasis(side), describeGpus(side.gpus)].filter(Boolean).join("; ")}`;
}

export function comparisonSheet(comparison: Comparison): Sheet {
  const { ok, before, after, kernels, notes, updated } = comparison;
  const [notable, rest] = byInterest(comparison);
  const verdicts = groupBy(kernels, ({ verdict }) => verdict).map(
    (alike) => `${alike.length} ${alike[0]!.verdict}`,
  );
  const compared: Sheet["facts"] = [
    ["Before", describeSide(before)],
    ["After", describeSide(after)],
    ["Kernels", verdicts.join(", ")],
    ["Together", describeChange(wholeOf(comparison))],
  ];
  const table = {
    title: "Changes",
    subject: "Kernel",
    columns: ["Verdict", "Change", "Noise", "Before", "After"],
    rows: [...notable, ...rest].map(rowOf),
    shown: Math.min(notable.length, MAX_SHOWN),
  };
  return {
    headline: headlineOf(comparison),
    ok,
    facts: [...(updated ? [] : compared), ...notes.map((note): [string, string] => ["Note", note])],
    tables: updated ? [] : [table],
  };
}
