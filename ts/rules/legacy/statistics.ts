import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";

/**
 * Whether v1 made these statistics from these records. It writes `DurationNs` whenever it does.
 * With `--hip-trace` it then replaces the file with one made from HIP's own account of the kernels,
 * which has other times and names.
 */
export function isSummedBy(stats: Table, records: Table, profile: Profile): boolean {
  if (!records.stores("duration")) return false;
  if (profile.tables("statistic").some((table) => table.cell("domain", 0) === "hip_api")) return false;
  const names = records.column("name")?.distinct();
  return [...(stats.column("name")?.distinct() ?? [])].some((name) => names?.has(name));
}
