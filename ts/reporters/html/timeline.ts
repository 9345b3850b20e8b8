import { axisX, barX, plot, ruleY, text, tickX } from "@observablehq/plot";
import type { Span, Timeline } from "../../model/report.js";
import { groupBy } from "../../support/group-by.js";
import { count, list, shorten, showDuration } from "../../support/wording.js";
import { visible } from "../plain.js";
import { type Child, fitted, folded, h, note, sheet } from "./dom.js";
import { baseName } from "./entries.js";
import { nameLabel } from "./kernels.js";

const ROW_HEIGHT = 22;
const LETTER_WIDTH = 6.7;
const MARGIN = { top: 2, right: 24, bottom: 26 };
const NARROWEST_BAR = { usual: 3, atFault: 5 };
const MAX_LANE_NAME = 26;
const COLOURED_DOMAINS = ["kernel_dispatch", "hip_api", "hsa_api", "marker_api", "memory_copy"];

/** A span in nanoseconds from the window's start, which doubles can hold. */
interface Bar {
  span: Span;
  from: number;
  to: number;
  row: number;
}

const legendName = (domain: string) => (COLOURED_DOMAINS.includes(domain) ? domain : "other");
const colourOf = (domain: string) => `var(--${legendName(domain)})`;

/** Threads come first. Records that overlap, as nested calls do, go on further rows of their lane. */
function layOut({ spans, start }: Timeline): {
  bars: Bar[];
  lanes: { name: string; row: number }[];
  rows: number;
} {
  const offset = (time: string) => Number(BigInt(time) - BigInt(start));
  const bars = spans.map((span): Bar => {
    const times = [offset(span.start), offset(span.end)];
    return { span, from: Math.min(...times), to: Math.max(...times), row: 0 };
  });
  const rank = ([bar]: Bar[]) => `${bar!.span.lane.startsWith("thread") ? 0 : 1} ${bar!.span.lane}`;
  const byLane = groupBy(bars, ({ span }) => span.lane).sort((a, b) =>
    rank(a).localeCompare(rank(b), "en", { numeric: true }),
  );
  let rows = 0;
  const lanes = byLane.map((inLane) => {
    const busyUntil: number[] = [];
    for (const bar of inLane.sort((a, b) => a.from - b.from || b.to - a.to)) {
      const free = busyUntil.findIndex((end) => end <= bar.from);
      const depth = free < 0 ? busyUntil.length : free;
      busyUntil[depth] = Math.max(bar.to, bar.from + 1);
      bar.row = rows + depth;
    }
    const lane = { name: shorten(visible(inLane[0]!.span.lane), MAX_LANE_NAME), row: rows };
    rows += busyUntil.length;
    return lane;
  });
  return { bars, lanes, rows };
}

const durationOf = ({ start, end }: Span) => showDuration(Number(BigInt(end) - BigInt(start)));

function tooltip(span: Span): string {
  const { name, start, end, file } = span;
  return [name, `${start} to ${end} (${durationOf(span)})`, ...(file ? [`in ${file}`] : [])]
    .map(visible)
    .join("\n");
}

function draw(timeline: Timeline, width: number): Element {
  const { bars, lanes, rows } = layOut(timeline);
  const length = Number(BigInt(timeline.end) - BigInt(timeline.start));
  const marginLeft = 14 + LETTER_WIDTH * Math.max(...lanes.map(({ name }) => name.length));
  const perPixel = length / (width - marginLeft - MARGIN.right);
  const left = ({ from }: Bar) => Math.max(0, from);
  const right = (bar: Bar) =>
    Math.max(
      Math.min(bar.to, length),
      left(bar) + perPixel * NARROWEST_BAR[bar.span.file ? "atFault" : "usual"],
    );
  const lettersIn = (bar: Bar) => Math.floor(((right(bar) - left(bar)) / perPixel - 8) / LETTER_WIDTH);
  const atFault = bars.filter(({ span }) => span.file);
  const hasVersions = new Set(atFault.map(({ span }) => span.file)).size > 1;
  const caption = (bar: Bar) => {
    const { name, file } = bar.span;
    const room = lettersIn(bar);
    if (!file || !hasVersions) return shorten(visible(name), room);
    const fileName = visible(baseName(file));
    return fileName.length > room ? `…${fileName.slice(1 - room)}` : fileName;
  };
  const box = {
    x1: left,
    x2: right,
    y: "row",
    rx: 2,
    insetTop: 2,
    insetBottom: 2,
    title: ({ span }: Bar) => tooltip(span),
  };
  const edges = atFault.flatMap(({ from, to }) => [from, to]);
  return plot({
    width,
    height: rows * ROW_HEIGHT + MARGIN.top + MARGIN.bottom,
    marginLeft,
    marginTop: MARGIN.top,
    marginRight: MARGIN.right,
    marginBottom: MARGIN.bottom,
    ariaLabel: "Timeline of the records around the finding",
    style: { fontSize: "11px", fontFamily: "inherit" },
    x: { domain: [0, length] },
    y: { type: "band", domain: Array.from({ length: rows }, (_, row) => row), axis: null, padding: 0 },
    color: { type: "identity" },
    marks: [
      axisX({
        ticks: width / 130,
        tickSize: 4,
        color: "var(--muted)",
        label: null,
        tickFormat: (time) => showDuration(time, 6),
      }),
      ruleY(lanes, { y: "row", dy: -ROW_HEIGHT / 2, insetLeft: -marginLeft, stroke: "var(--line)" }),
      ruleY([rows - 1], { dy: ROW_HEIGHT / 2, stroke: "var(--muted)" }),
      text(lanes, { y: "row", text: "name", frameAnchor: "left", dx: -marginLeft, fill: "var(--muted)" }),
      tickX(edges, { stroke: "var(--failed)", strokeOpacity: 0.5, strokeDasharray: "2 3" }),
      barX(
        bars.filter(({ span }) => !span.file),
        {
          ...box,
          fill: ({ span }: Bar) => colourOf(span.domain),
          stroke: "var(--surface)",
          strokeWidth: 0.5,
        },
      ),
      barX(atFault, { ...box, fill: "var(--at-fault)", className: "at-fault" }),
      text(
        bars.filter((bar) => lettersIn(bar) >= 5),
        {
          x: left,
          y: "row",
          dx: 4,
          textAnchor: "start",
          pointerEvents: "none",
          text: caption,
          fontFamily: "var(--mono)",
          fill: ({ span }: Bar) => (span.file ? "white" : "var(--text)"),
        },
      ),
    ],
  });
}

/** Bars can hide each other, and only a pointer reaches them. */
function spanTable(spans: readonly Span[]): HTMLElement {
  const rows = [...spans]
    .sort((a, b) => Number(BigInt(a.start) - BigInt(b.start)))
    .map((span) => [
      span.start,
      span.end,
      durationOf(span),
      span.lane,
      [
        nameLabel(span.name),
        span.file && [" ", h("mark", {}, `this finding, in ${baseName(span.file)}`)],
      ].flat(),
    ]);
  const titles = ["Start", "End", "Duration", "Lane", "Name"];
  return folded(
    `The times of ${count(spans.length, "record")}`,
    sheet("The records of the timeline", titles, 3, rows),
  );
}

export function timelineChart(timeline: Timeline): Child[] {
  const { spans, start, thinned } = timeline;
  const key = (colour: string, name: string) =>
    h("span", {}, h("i", { style: `background: ${colour}` }), name);
  const domains = [...new Set(spans.filter(({ file }) => !file).map(({ domain }) => legendName(domain)))];
  const cut = thinned.length > 0 ? ` Of the ${list(thinned)} records, only the nearest are drawn.` : "";
  return [
    h(
      "div",
      { class: "timeline" },
      fitted((width) => draw(timeline, width)),
    ),
    h(
      "div",
      { class: "legend" },
      key("var(--at-fault)", "this finding"),
      domains.map((domain) => key(colourOf(domain), domain)),
    ),
    note(`Times count from ${start} ns.${cut}`),
    spanTable(spans),
  ];
}
