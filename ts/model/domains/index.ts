import { UsageError } from "../../support/errors.js";
import { didYouMean } from "../../support/suggest.js";
import type { Int } from "../int.js";
import * as counters from "./counters.js";
import * as legacy from "./legacy.js";
import * as rocprofv3 from "./rocprofv3.js";
import * as sampling from "./sampling.js";
import * as system from "./system.js";

export type ColumnType = "int" | "float" | "text";

const recordDomains = {
  ...rocprofv3.recordDomains,
  ...sampling.recordDomains,
  ...legacy.recordDomains,
  ...system.recordDomains,
  ...counters.recordDomains,
};

/** Every table and its columns. A column name has one type and one meaning wherever it occurs. */
export const DOMAINS: typeof recordDomains &
  typeof rocprofv3.detailDomains &
  typeof sampling.detailDomains &
  typeof system.detailDomains &
  typeof counters.detailDomains = {
  ...recordDomains,
  ...rocprofv3.detailDomains,
  ...sampling.detailDomains,
  ...system.detailDomains,
  ...counters.detailDomains,
};

type Domains = typeof DOMAINS;
export type Domain = keyof Domains;
export type ColumnName<D extends Domain = Domain> = D extends Domain ? keyof Domains[D] & string : never;

type TypeOf<C extends ColumnName> = {
  [D in Domain]: C extends keyof Domains[D] ? Domains[D][C] : never;
}[Domain];
export type CellOf<C extends ColumnName> = { int: Int; float: number; text: string }[TypeOf<C> & ColumnType];

/** A record as a plain object, with every integer a bigint. */
export type Fields<D extends Domain> = {
  readonly [C in keyof Domains[D]]?: { int: bigint; float: number; text: string }[Domains[D][C] & ColumnType];
};

/** The domains that hold what was measured, as against the tables that describe it. */
export const RECORD_DOMAINS = Object.keys(recordDomains) as Domain[];
export const API_DOMAINS = Object.keys(rocprofv3.apiDomains) as Domain[];

/** The domains with a record for each launch of a kernel. A run that only collects counters has the second alone. */
export const DISPATCH_DOMAINS = ["kernel_dispatch", "counter_collection"] as const;

/** Of a grid or a workgroup, as in `grid_x`. */
export const AXES = ["x", "y", "z"] as const;

/** The domains whose records have a kind and an operation, each with its declaration. */
export const TRACED = Object.entries(rocprofv3.tracedDomains) as [Domain, rocprofv3.TracedDomain][];
export const TRACED_DOMAINS: readonly Domain[] = TRACED.map(([domain]) => domain);

const COLUMN_TYPES: Record<string, ColumnType> = Object.assign({}, ...Object.values(DOMAINS));

export function columnType(name: ColumnName): ColumnType {
  return COLUMN_TYPES[name]!;
}

export function columnsOf(domain: Domain): ColumnName[] {
  return Object.keys(DOMAINS[domain]) as ColumnName[];
}

export function isColumn(name: string): name is ColumnName {
  return Object.hasOwn(COLUMN_TYPES, name);
}

export function isDomain(name: string): name is Domain {
  return Object.hasOwn(DOMAINS, name);
}

/** For a name that a user gave. */
export function knownDomain<D extends Domain = Domain>(
  name: D | string,
  refuse = (problem: string): Error => new UsageError(problem),
): D {
  if (isDomain(name)) return name as D;
  const advice =
    didYouMean(String(name), Object.keys(DOMAINS)) || "; `rocprof-check inspect` lists those of a run";
  throw refuse(`there is no domain "${name}"${advice}`);
}
