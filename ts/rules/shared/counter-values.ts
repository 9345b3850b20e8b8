import { traitsOf } from "../../model/format.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";

/** What two entries of one counter must agree in. */
export const DEFINING_COLUMNS = ["name", "block", "expression", "is_constant", "is_derived"] as const;

/** No hardware counter gets this far: it is what a difference below 0 becomes without a sign. */
export const WRAPPED = 2 ** 63;

/** Doubles that were summed in another order, or printed with 16 decimals, differ by about this much. */
const SUMMING_ERROR = 1e-12;

/** How far a value as printed in this table may lie from the true one. */
export function printingError(values: Table, value: number): number {
  const size = Math.abs(value);
  const rounding = traitsOf(values.file).roundsCounters ? (size >= 1 ? 0.5e-6 : size * 0.5e-8) : 1e-16;
  return rounding + size * SUMMING_ERROR;
}

/** Whether `value` in a table can stand for `exact`, the sum of so many instances. */
export function standsFor(
  values: Table,
  value: number,
  exact: number,
  instances: number,
  slack: number,
): boolean {
  if (Object.is(value, exact)) return true;
  const isCut = traitsOf(values.file).truncatesCounters === "instances";
  if (isCut && value <= exact && value > exact - instances) return true;
  return Math.abs(value - exact) <= printingError(values, value) + slack;
}

/** The values of each dispatch's record: those of record `n` are the rows from `first[n]` up to `first[n + 1]`. */
export function firstChildRows(values: Table): Uint32Array {
  return values.firstRowsBy(values.parent!);
}

export function valuesOf(records: Table, profile: Profile): Table | undefined {
  return profile.tables("counter_value").find((values) => values.parent === records);
}

/** The share by which a count of events may change from one pass to the next, as what the caches hold does. */
export const DRIFT_OF_PASSES = 0.15;
