import type { Overview } from "../../model/report.js";
import { sumOf } from "../../support/statistics.js";
import { tellApart } from "../../support/tell-apart.js";
import { showDuration } from "../../support/wording.js";
import { showCount, showNumber, showPercent } from "../numbers.js";
import { type Child, folded, h, note, sheet } from "./dom.js";

const MAX_LABEL = 90;

/** A label that `tellApart` made, with the parts that tell it apart in bold. */
export function nameLabel(label: string): HTMLElement {
  const cut = label.indexOf("…") + 1 || label.length;
  return h("code", {}, label.slice(0, cut), cut < label.length && h("b", {}, label.slice(cut)));
}

/** Shows each of these names briefly, and unlike the others. A long one opens to its whole length. */
export function kernelNames(names: readonly string[]): (name: string) => HTMLElement {
  const labelOf = tellApart(names, MAX_LABEL);
  return (name) =>
    labelOf(name) === name
      ? h("code", {}, name)
      : folded(nameLabel(labelOf(name)), h("code", { class: "whole" }, name));
}

function shareBar(share: number): Child[] {
  return [showPercent(share), h("span", { class: "share" }, h("i", { style: `width: ${100 * share}%` }))];
}

export function kernelTable({ kernels, otherKernels, leftOut }: Overview): Child[] {
  const caution =
    Boolean(leftOut) &&
    h("p", { class: "caution" }, `Left out: ${showCount(leftOut!, "record")} that a rule found wrong.`);
  if (kernels.length === 0) return [caution || note("The run has no kernel with a start and an end.")];
  const whole = sumOf([...kernels, otherKernels], (some) => some && Number(some.total));
  const nameOf = kernelNames(kernels.map(({ name }) => name));
  const sums = ({ calls, total }: { calls: number; total: string }) => [
    shareBar(Number(total) / (whole || 1)),
    showDuration(Number(total)),
    showNumber(calls),
  ];
  const rows = kernels.map((kernel) => [
    ...sums(kernel),
    ...[kernel.median, kernel.p90].map((time) => time !== undefined && showDuration(time)),
    nameOf(kernel.name),
  ]);
  if (otherKernels) rows.push([...sums(otherKernels), "", "", showCount(otherKernels.names, "other kernel")]);
  return [caution, sheet("Kernels", ["Share", "Total", "Calls", "Median", "p90", "Kernel"], 5, rows)];
}
