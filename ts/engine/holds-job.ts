import { findRuns } from "../readers/discover.js";
import { groupRuns } from "../readers/groups.js";
import type { Input } from "../readers/reader.js";

/** Whether one of these paths is more than a run: a folder of several, or a workload whose one file has all passes. */
export async function holdsJob(inputs: readonly Input[]): Promise<boolean> {
  for (const input of inputs) {
    const { runs } = await findRuns(input);
    const isWorkload = groupRuns(runs).some(({ layout }) => layout === "workload");
    if (runs.length > 1 || (isWorkload && runs[0]!.files.every(({ path }) => path !== input.path)))
      return true;
  }
  return false;
}
