import { entriesByName } from "../../engine/launches.js";
import type { UsableRecords } from "../../engine/usable-records.js";
import { API_DOMAINS, type Domain } from "../../model/domains/index.js";
import type { Table } from "../../model/table.js";
import type { Activity } from "../summary.js";

/** Markers are no calls that take time, and each may have a name of its own. */
const DOMAINS: readonly Domain[] = [
  "memory_copy",
  ...API_DOMAINS.filter((domain) => domain !== "marker_api"),
];

function sumByName(table: Table, records: UsableRecords): Activity[] {
  const { domain } = table;
  const [durations, bytes, isKept] = [table.column("duration"), table.column("bytes"), records.kept(table)];
  const hasBytes = Boolean(bytes?.bounds()?.max);
  const activities: Activity[] = [];
  const activityAt = entriesByName(table, (name) => {
    activities.push({ domain, name, calls: 0, total: 0, ...(hasBytes && { bytes: 0 }) });
    return activities.at(-1)!;
  });
  for (let row = 0; row < table.length; row++) {
    const duration = durations?.get(row);
    if (duration === undefined || duration < 0 || (isKept && !isKept(row))) continue;
    const activity = activityAt(row);
    activity.calls++;
    activity.total += Number(duration);
    if (hasBytes) activity.bytes! += Number(bytes!.get(row) ?? 0);
  }
  return activities;
}

/** The copies and calls of a run, from its records or else from its statistics. */
export function activitiesOf(records: UsableRecords): Activity[] {
  return DOMAINS.flatMap((domain) => {
    const tables = records.tables(domain);
    if (tables.length > 0) return tables.flatMap((table) => sumByName(table, records));
    return records.statistics(domain).map(({ name, calls, total }) => ({ domain, name, calls, total }));
  });
}
