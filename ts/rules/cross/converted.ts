import { type Cell, type Column, computedColumn } from "../../model/column.js";
import { API_DOMAINS } from "../../model/domains/index.js";
import { CONVERTED, traitsOf } from "../../model/format.js";
import { add, type Int, low32 } from "../../model/int.js";
import { domainOfKind } from "../../model/kinds.js";
import type { Source } from "../../model/profile.js";
import { laterPasses } from "../../model/replay.js";
import { rowNumbers, type Table } from "../../model/table.js";
import { printingError, standsFor } from "../shared/counter-values.js";
import type { Allowance } from "./allowance.js";
import { markerMessages } from "./kernel-names.js";

const isConverted = ({ file }: Table) => file.dialect === CONVERTED;

/** Later converters share an overlap out in proportion, and round each of the two edges on its own. */
const ROUNDINGS = [0, -1, 1, -2, 2];

/** For each value of a counter that several passes collected, the mean of them all. */
function meansOfPasses(values: Table): Column<number> {
  const later = laterPasses(values);
  const totals = new Map<number, { sum: number; passes: number }>();
  for (const [row, first] of later) {
    const { sum, passes } = totals.get(first) ?? { sum: values.cell("value", first)!, passes: 1 };
    totals.set(first, { sum: sum + values.cell("value", row)!, passes: passes + 1 });
  }
  return computedColumn(values.length, (row) => {
    const total = totals.get(later.get(row) ?? row);
    return total && total.sum / total.passes;
  });
}

/** What `rocpd convert` changes, besides what the database had lost already. */
export const CONVERTED_ALLOWANCES: readonly Allowance[] = [
  {
    // Where a kernel overlaps the next of its stream, the one's end and the other's start move inwards until they meet.
    columns: ["start", "end"],
    allow({ ours, theirs }, column) {
      if (!isConverted(ours) || ours.file.format !== "perfetto" || ours.domain !== "kernel_dispatch")
        return undefined;
      const isInside = (time: Cell, edge: Cell) => (column === "start" ? time > edge : time < edge);
      let opposites: (Set<Int> | undefined)[] | undefined;
      return (moved, original) => {
        if (moved === undefined || original === undefined || !isInside(moved, original)) return false;
        opposites ??= [ours, theirs].map((table) =>
          table.column(column === "start" ? "end" : "start")?.distinct(),
        );
        const [shown, unmoved] = opposites;
        return ROUNDINGS.map((by) => add(moved as Int, by)).some(
          (met) => shown?.has(met) && (isInside(met, original) || !unmoved?.has(met)),
        );
      };
    },
  },
  {
    // Kernels are renamed or not as the conversion was told, whatever the run was.
    columns: ["name"],
    allow({ ours, theirs, profile }) {
      if (!isConverted(ours) || !theirs.column("kernel_id")) return undefined;
      const symbols = profile.companion(theirs, "kernel_symbol");
      const own = new Map(
        rowNumbers(symbols).map((row) => [symbols!.cell("kernel_id", row), symbols!.cell("name", row)]),
      );
      const labels = markerMessages(profile);
      return (name, other, _, theirRow) =>
        name === "" ||
        name === own.get(theirs.cell("kernel_id", theirRow)) ||
        labels.has(name as string) ||
        // Only the kernel file is renamed, and a database has a label for each external id.
        (ours.domain === "kernel_dispatch" &&
          (isConverted(theirs)
            ? theirs.domain === "counter_collection"
            : Boolean(theirs.cell("external_id", theirRow)))) ||
        (!symbols && labels.has(other as string));
    },
  },
  {
    // It averages the passes of a replayed kernel.
    columns: ["value"],
    allow({ ours, theirs }) {
      if (!isConverted(ours) || laterPasses(theirs).size === 0) return undefined;
      const means = meansOfPasses(theirs);
      return (value, _, __, row) => {
        const mean = means.get(row);
        return mean !== undefined && standsFor(ours, value as number, mean, 1, printingError(theirs, mean));
      };
    },
  },
  {
    // A call of no length goes by its kind, and a range in the regions file by its function.
    columns: ["name", "operation"],
    allow({ ours, theirs }) {
      if (!isConverted(ours) || !API_DOMAINS.includes(ours.domain)) return undefined;
      return (name, _, row, theirRow) =>
        (domainOfKind(String(name)) === ours.domain && ours.cell("duration", row) === 0) ||
        (ours.domain === "marker_api" &&
          /^roctx\w+$/.test(String(name)) &&
          name === (theirs.cell("operation", theirRow) ?? name));
    },
  },
  {
    // The first converter does not tell virtual memory from real.
    columns: ["operation"],
    allow: ({ ours }) =>
      isConverted(ours) && ours.domain === "memory_allocation"
        ? (name, other) => name === String(other).replace("_VMEM_", "_")
        : undefined,
  },
  {
    // The later one keeps only the lowest bit field of a firmware version.
    columns: ["fw_version", "sdma_fw_version"],
    allow: ({ ours }) =>
      isConverted(ours)
        ? (field, word) => word !== undefined && field === low32(word as Int) % 2 ** 10
        : undefined,
  },
];

/** Whether the converter may leave this record out, or add it, whatever the time window. */
export function isLostInConversion(table: Table, row: number, converted: Source): boolean {
  const isCall = API_DOMAINS.includes(table.domain);
  // It files the calls of rocprof-sys, which have no kind, under a category that is no domain.
  if (isCall && table.file.format === "rocpd" && !table.column("kind")) return true;
  if (isCall && !traitsOf({ format: "rocpd" }).keeps!.includes(table.domain)) return true;
  // The first converter lists a scratch free among the allocations, where it looks like that of a null pointer.
  if (table.domain === "memory_allocation") return /^0x0+$/.test(table.cell("address", row) ?? "");
  const lacksSamples = converted.format !== "perfetto" && !converted.tables.includes(table);
  return lacksSamples && isCall && table.cell("duration", row) === 0;
}

/**
 * The unpaired records that a conversion with a time window can have cut. No file names the window, but it holds
 * the records that were kept, or at least touches them, and so it does any record that lies among them.
 */
export function outsideWindow(table: Table, done: Uint8Array, converted: Source): number[] {
  const [starts, ends] = (["start", "end"] as const).map((name) => {
    const all = converted.tables.flatMap((kept) => kept.column(name)?.bounds() ?? []);
    return (time: Int) => all.some(({ min }) => min <= time) && all.some(({ max }) => max >= time);
  });
  const rows: number[] = [];
  for (let row = done.indexOf(0); row >= 0; row = done.indexOf(0, row + 1)) {
    const [start, end] = [table.cell("start", row), table.cell("end", row)];
    if (start !== undefined && end !== undefined && !(starts!(start) && ends!(end))) rows.push(row);
  }
  return rows;
}
