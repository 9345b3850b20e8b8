import type { ColumnName, Domain } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";

/**
 * The tables of a domain that have these columns, for a rule that holds records against each other.
 * Of the formats that cross/records compares, the richest stands for all.
 */
export function tablesWith(profile: Profile, domain: Domain, ...names: readonly ColumnName[]): Table[] {
  const hasColumns = (table: Table) => names.every((name) => table.column(name));
  const isCompared = (table: Table) => traitsOf(table.file).keeps !== undefined;
  return [
    ...profile.preferred(domain, (table) => isCompared(table) && hasColumns(table)),
    ...profile.tables(domain).filter((table) => !isCompared(table) && hasColumns(table)),
  ];
}

/** The same for dispatches. Without a kernel trace, the counter records stand in. */
export function dispatchesWith(profile: Profile, ...names: readonly ColumnName[]): Table[] {
  const kernels = tablesWith(profile, "kernel_dispatch", ...names);
  return kernels.length > 0 ? kernels : tablesWith(profile, "counter_collection", ...names);
}
