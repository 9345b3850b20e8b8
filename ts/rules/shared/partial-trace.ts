import { traitsOf } from "../../model/format.js";
import type { Profile } from "../../model/profile.js";
import { laterPasses } from "../../model/replay.js";
import type { Table } from "../../model/table.js";

/** How the run shows that it was traced only part of the time. A run that does not show it may have been too. */
export function whyPaused(table: Table, profile: Profile): string | undefined {
  const variables = profile.companion(table, "environment_variable")?.column("name")?.distinct();
  if (profile.tables("collection_period").length > 0 || variables?.has("ROCPROF_COLLECTION_PERIOD"))
    return "the run was traced in collection periods";
  const markers = profile.companion(table, "marker_api")?.column("name")?.distinct();
  const isPaused = markers?.has("roctxProfilerPause") || markers?.has("roctxProfilerResume");
  return isPaused ? "the program paused and resumed the profiler" : undefined;
}

/** Whether these kernel rows were only made of the records of `--pmc` or `--spm`, which a filter may have chosen. */
export function areOfCounters(kernels: Table, profile: Profile): boolean {
  const { conventions, makesKernelsFromCounters } = traitsOf(kernels.file);
  const counted = profile.sourceOf(kernels).table("counter_collection");
  if (conventions === "legacy") return counted !== undefined;
  if (!makesKernelsFromCounters) return false;
  return counted
    ? counted.length - laterPasses(counted).size >= kernels.length - laterPasses(kernels).size
    : !kernels.column("start");
}
