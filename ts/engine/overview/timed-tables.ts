import { type Domain, RECORD_DOMAINS } from "../../model/domains/index.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";

function withTimes(profile: Profile, domain: Domain): Table[] {
  return profile.preferred(domain, (table) => Boolean(table.column("start") && table.column("end")));
}

/** A run that only collected counters has its kernels' times in the counter records. */
function kernelTables(profile: Profile): Table[] {
  const traced = withTimes(profile, "kernel_dispatch");
  return traced.length > 0 ? traced : withTimes(profile, "counter_collection");
}

/** Each record that has a start and an end, once. */
export function timedTables(profile: Profile): Table[] {
  const others = RECORD_DOMAINS.filter(
    (domain) => domain !== "kernel_dispatch" && domain !== "counter_collection",
  );
  return [...others.flatMap((domain) => withTimes(profile, domain)), ...kernelTables(profile)];
}
