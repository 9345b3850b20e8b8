import { storedColumn, type TableData } from "../model/table.js";
import type { Reading } from "./reader.js";

/** rocprof-sys numbers its queues and symbols itself, and may start at 0, which in the SDK's ids means none. */
export function dropRowNumbers(table: TableData): void {
  for (const name of table.domain === "kernel_symbol" ? [] : (["queue", "kernel_id"] as const)) {
    if (storedColumn(table, name)?.bounds()?.min === 0) delete table.columns[name];
  }
}

/** `--spm` without a kernel trace stores each dispatch with times of 0, and the converter passes those on. */
export function dropStandInTimes(table: TableData, reading: Reading): void {
  const isUntimed = (["start", "end"] as const).every((name) => {
    const bounds = storedColumn(table, name)?.bounds();
    return bounds?.min === 0 && bounds.max === 0;
  });
  if (table.domain !== "kernel_dispatch" || !isUntimed) return;
  delete table.columns.start;
  delete table.columns.end;
  reading.noteUnchecked("kernel times, which are all 0 as after --spm");
}
