import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";

/** How the run shows that it was traced only part of the time. A run that does not show it may have been too. */
export function whyPaused(table: Table, profile: Profile): string | undefined {
  if (profile.tables("collection_period").length > 0) return "the run was traced in collection periods";
  const markers = profile.companion(table, "marker_api")?.column("name")?.distinct();
  const isPaused = markers?.has("roctxProfilerPause") || markers?.has("roctxProfilerResume");
  return isPaused ? "the program paused and resumed the profiler" : undefined;
}
