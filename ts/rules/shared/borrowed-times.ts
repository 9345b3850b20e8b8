import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";

/**
 * rocprofiler-compute writes the starts and ends of a pass without counters into the files of v1's other passes.
 * Then no kernel of the file runs at any time between its dispatch and its completion.
 */
export function hasBorrowedTimes(kernels: Table, profile: Profile): boolean {
  if (!profile.sourceOf(kernels).table("counter_collection")) return false;
  for (let row = 0; row < kernels.length; row++) {
    const [dispatched = 0, completed = 0] = [
      kernels.cell("dispatch_time", row),
      kernels.cell("complete_time", row),
    ];
    const [start = 0, end = 0] = [kernels.cell("start", row), kernels.cell("end", row)];
    if (start && start <= completed && end >= dispatched) return false;
  }
  return true;
}
