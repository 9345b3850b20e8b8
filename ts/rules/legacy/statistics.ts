import { withoutKdSuffix } from "../../model/kinds.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";

/**
 * Whether v1 made these statistics from these records. It writes `DurationNs` whenever it does.
 * With `--hip-trace` it then replaces the file with one made from HIP's own account of the kernels,
 * which has other times and names.
 */
export function isSummedBy(stats: Table, records: Table, profile: Profile): boolean {
  if (!records.stores("duration")) return false;
  if (records.domain !== "kernel_dispatch") return true;
  if (profile.tables("statistic").some((table) => table.cell("domain", 0) === "hip_api")) return false;
  const names = records.column("name")?.distinct() ?? new Set<string>();
  const listed = stats.column("name")?.distinct() ?? [];
  if ([...listed].some((name) => names.has(name))) return true;
  // Where HIP's statistics were not kept, the kernel that took longest shows whose spelling this is.
  const longest = stats.cell("name", 0) ?? "";
  return ![...names].some((name) => name !== "" && longest.includes(withoutKdSuffix(name)));
}
