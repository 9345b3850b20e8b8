import { storedColumn, type TableData } from "../model/table.js";
import type { Reading } from "./reader.js";

/** rocprof-sys numbers its queues and symbols itself, and may start at 0, which in the SDK's ids means none. */
export function dropRowNumbers(table: TableData): void {
  for (const name of table.domain === "kernel_symbol" ? [] : (["queue", "kernel_id"] as const)) {
    if (storedColumn(table, name)?.bounds()?.min === 0) delete table.columns[name];
  }
}

/** The converter passes on the categories of rocprof-sys, such as `rocm_memory_copy`, where the SDK has kinds. */
function dropCategories(table: TableData): void {
  const kinds = [...(storedColumn(table, "kind")?.distinct() ?? [])];
  if (table.domain === "other_record" || kinds.length === 0 || !kinds.every((kind) => /^[a-z_]+$/.test(kind)))
    return;
  delete table.columns.kind;
  dropRowNumbers(table);
}

/** `--spm` without a kernel trace stores each dispatch with times of 0, and the converter passes those on. */
function dropStandInTimes(table: TableData, reading: Reading): void {
  const isUntimed = (["start", "end"] as const).every((name) => {
    const bounds = storedColumn(table, name)?.bounds();
    return bounds?.min === 0 && bounds.max === 0;
  });
  if (table.domain !== "kernel_dispatch" || !isUntimed) return;
  delete table.columns.start;
  delete table.columns.end;
  reading.noteUnchecked("kernel times, which are all 0 as after --spm");
}

/** Takes from a converted table the cells that its database had only for want of better. */
export function dropPlaceholders(table: TableData, reading: Reading): void {
  dropCategories(table);
  dropStandInTimes(table, reading);
}
