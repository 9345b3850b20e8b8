import { describeAspects } from "../../model/aspects.js";
import { describeGpus } from "../../reporters/glance.js";
import { showNumber, showPercent } from "../../reporters/numbers.js";
import { sumOf } from "../../support/statistics.js";
import { count, showDuration } from "../../support/wording.js";
import { rounded } from "../measure/tally.js";
import {
  type Activity,
  describeSelection,
  describeShape,
  type KernelSummary,
  RESOURCE_LABELS,
  RESOURCES,
  type Summary,
} from "../summary.js";
import { describeBasis, type Sheet, type SheetTable } from "./sheet.js";

const showTime = (nanoseconds: number | undefined) =>
  nanoseconds === undefined ? "" : showDuration(nanoseconds);

export function describeShapes({ shapes }: KernelSummary): string {
  const named = shapes.filter(({ grid }) => grid).length;
  return shapes.length === 1
    ? describeShape(shapes[0]!)
    : `${named}${named < shapes.length ? "+" : ""} shapes`;
}

function kernelTables(kernels: readonly KernelSummary[]): SheetTable[] {
  const times = kernels.map(({ name, share, total, calls, median, p90, spread }) => ({
    name,
    cells: [
      showPercent(share),
      showTime(total),
      showNumber(calls),
      showTime(median),
      showTime(p90),
      calls > 1 ? showPercent(spread, 0) : "",
    ],
  }));
  const hasLaunches = (kernel: KernelSummary) =>
    kernel.shapes[0]!.grid || RESOURCES.some((key) => key in kernel);
  const launches = kernels.filter(hasLaunches).flatMap((kernel) =>
    kernel.shapes.map((shape, index) => ({
      name: kernel.name,
      cells: [
        describeShape(shape) || (index > 0 ? "others" : ""),
        showNumber(shape.calls),
        showTime(shape.median),
        ...RESOURCES.map((resource) => (index > 0 ? "" : String(kernel[resource] ?? ""))),
      ],
    })),
  );
  const counters = kernels.flatMap(({ name, counters = {} }) =>
    Object.entries(counters).map(([counter, mean]) => ({
      name,
      cells: [counter, showNumber(rounded(mean, 6))],
    })),
  );
  const resources = RESOURCES.map((resource) => RESOURCE_LABELS[resource].replace(/^s/, "S"));
  return [
    {
      title: "Kernels",
      columns: ["Share", "Total", "Calls", "Median", "p90", "Spread"],
      rows: times,
      shown: 30,
    },
    {
      title: "Launches",
      columns: ["Grid / workgroup", "Calls", "Median", ...resources],
      rows: launches,
      shown: 20,
    },
    { title: "Counters", columns: ["Counter", "Mean of a launch"], rows: counters, shown: 40 },
  ].map((table) => ({ ...table, subject: "Kernel" }));
}

function activityTable(title: string, subject: string, activities: readonly Activity[]): SheetTable {
  const rows = activities.map(({ name, total, calls, bytes }) => ({
    name,
    cells: [showTime(total), showNumber(calls), bytes === undefined ? "" : showNumber(bytes)],
  }));
  return { title, subject, columns: ["Total", "Count", "Bytes"], rows, shown: 10 };
}

function gpuTable({ gpuUse, processes }: Summary): SheetTable {
  const rows = gpuUse.map(({ process, agent, busy, idle }) => ({
    name: `${agent === undefined ? "any agent" : `agent ${agent}`}${processes > 1 ? ` in process ${process}` : ""}`,
    cells: [showTime(busy), showTime(idle), showPercent(busy / (busy + idle || 1))],
  }));
  return { title: "GPUs", subject: "GPU", columns: ["Busy", "Idle", "Busy share"], rows, shown: 16 };
}

export function summarySheet(summary: Summary): Sheet {
  const { kernels, allKernels, doubts, leftOut, copies, calls } = summary;
  const took = (total: number | undefined) => (total === undefined ? "" : ` in ${showDuration(total)}`);
  const totalOf = (activities: readonly Activity[]) =>
    activities.length > 0
      ? showNumber(sumOf(activities, ({ calls }) => calls)) + took(sumOf(activities, ({ total }) => total))
      : "";
  const facts: Sheet["facts"] = [
    ["GPU", describeGpus(summary.gpus)],
    ["Basis", describeBasis(summary)],
    ["Selected", describeSelection(summary)],
    ["Copies", totalOf(copies)],
    ["Calls", totalOf(calls)],
    ["Left out", leftOut > 0 ? `${count(leftOut, "record")} that a rule found wrong` : ""],
    ...(summary.ignored ?? []).map((note): [string, string] => ["Note", note]),
    ["Caution", doubts.length > 0 ? `${describeAspects(doubts)}; \`rocprof-check check\` says why` : ""],
  ];
  return {
    headline: `${count(kernels.length, "kernel")}, ${showNumber(allKernels.calls)} ${allKernels.calls === 1 ? "launch" : "launches"}${took(allKernels.total)}`,
    facts: facts.filter(([, text]) => text),
    tables: [
      ...kernelTables(kernels),
      activityTable("Copies", "Direction", copies),
      activityTable("Calls", "Function", calls),
      gpuTable(summary),
    ].filter(({ rows }) => rows.length > 0),
  };
}
