import { barX, plot, text } from "@observablehq/plot";
import type { KernelTime, Overview } from "../../model/report.js";
import { count, shorten, showDuration } from "../../support/wording.js";
import { visible } from "../plain.js";
import { fitted } from "./dom.js";
import { showNumber } from "./units.js";

const ROW_HEIGHT = 38;
const LETTER_WIDTH = 7.3;

function draw(kernels: readonly KernelTime[], named: number, width: number): Element {
  const sum = kernels.reduce((total, kernel) => total + Number(kernel.total), 0);
  const rows = kernels.map(({ name, calls, total }, y) => {
    const time = Number(total);
    const share = sum > 0 ? ` · ${((100 * time) / sum).toFixed(1)}%` : "";
    return { y, time, name: visible(name), figures: `${showNumber(calls)}× · ${showDuration(time)}${share}` };
  });
  type Row = (typeof rows)[number];
  const bar = { y: "y", insetTop: 22, insetBottom: 8, rx: 3 };
  const label = { y: "y", dy: -8 };
  const room = ({ figures }: Row) => Math.max(8, Math.floor(width / LETTER_WIDTH) - figures.length - 1);
  return plot({
    width,
    height: rows.length * ROW_HEIGHT,
    margin: 0,
    ariaLabel: "Total time of each kernel",
    style: { fontSize: "12px", fontFamily: "inherit" },
    x: { axis: null, domain: [0, sum || 1] },
    y: { type: "band", axis: null, padding: 0 },
    color: { type: "identity" },
    marks: [
      barX(rows, { ...bar, x: sum || 1, fill: "var(--sunken)" }),
      barX(rows, { ...bar, x: "time", fill: ({ y }: Row) => (y < named ? "var(--accent)" : "var(--muted)") }),
      text(rows, {
        ...label,
        frameAnchor: "left",
        fontFamily: "var(--mono)",
        title: "name",
        text: (row: Row) => shorten(row.name, room(row)),
      }),
      text(rows, { ...label, frameAnchor: "right", fill: "var(--muted)", text: "figures" }),
    ],
  });
}

/** Each bar is a kernel's share of the time of all. */
export function kernelChart({ kernels, otherKernels }: Overview): HTMLElement {
  const rest = otherKernels ? [{ ...otherKernels, name: count(otherKernels.names, "other kernel") }] : [];
  return fitted((width) => draw([...kernels, ...rest], kernels.length, width));
}
