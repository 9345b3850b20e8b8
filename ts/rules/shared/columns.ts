import { type Column, distancesFrom } from "../../model/column.js";
import type { ColumnName } from "../../model/domains/index.js";
import { AXES } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import type { Int } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import type { RuleContext } from "../rule.js";

/** Demands cells above 0 in those of the columns that the table has. Each is given with its name in messages. */
export function requirePositive(
  context: RuleContext,
  table: Table,
  labels: Partial<Record<ColumnName, string>>,
  onlyWarned: readonly string[] = [],
): void {
  const columns = Object.entries(labels).flatMap(([name, label]) => {
    const column = table.column(name as ColumnName) as Column<Int> | undefined;
    return column ? [{ column, label, isWarned: onlyWarned.includes(name) }] : [];
  });
  if (columns.length === 0) return;
  const suspects = columns.filter(({ column }) => (column.bounds()?.min ?? 1) <= 0);
  suspects.sort((a, b) => Number(a.isWarned) - Number(b.isWarned));
  if (suspects.length === 0) {
    context.examine(table.length);
    return;
  }
  context.scan(table, (row) => {
    const suspect = suspects.find(({ column }) => (column.get(row) ?? 1) <= 0);
    if (!suspect) return undefined;
    const message = `${suspect.label} is ${suspect.column.get(row)}, and must be above 0`;
    return suspect.isWarned ? { message, severity: "warning" } : message;
  });
}

/** Reads a column of ids or sizes as doubles, with NaN for a cell that is missing. Undefined without the column. */
export function numbersIn(table: Table, name: ColumnName): ((row: number) => number) | undefined {
  const column = table.column(name) as Column<Int> | undefined;
  return column && distancesFrom(column, 0);
}

/** The value that most rows have, or that the first has if none prevails. */
export function commonest<T>(column: Column<T>): T | undefined {
  const bounds = column.bounds();
  if (bounds?.min === bounds?.max) return bounds?.min;
  // Boyer and Moore's majority vote, which needs no memory.
  let leader: T | undefined;
  let lead = 0;
  for (let row = column.length - 1; row >= 0; row--) {
    const cell = column.get(row);
    if (cell === undefined) continue;
    if (lead === 0) leader = cell;
    lead += cell === leader ? 1 : -1;
  }
  return lead > 0 ? leader : (column.get(0) ?? leader);
}

/** The rows of each different cell, in order, for 4 bytes a row. Missing cells are left out. */
export function groupRows<T>(column: Column<T>): Map<T, Uint32Array> {
  const groups = new Map<T | undefined, { rows: Uint32Array; size: number }>();
  const none = new Uint32Array();
  for (const isCounting of [true, false]) {
    let lastCell: T | undefined;
    let group: { rows: Uint32Array; size: number } | undefined;
    for (let row = 0; row < column.length; row++) {
      const cell = column.get(row);
      if (cell === undefined) continue;
      if (cell !== lastCell) group = groups.get(cell) ?? groups.set(cell, { rows: none, size: 0 }).get(cell);
      lastCell = cell;
      if (!isCounting) group!.rows[group!.size] = row;
      group!.size++;
    }
    if (isCounting)
      for (const each of groups.values()) Object.assign(each, { rows: new Uint32Array(each.size), size: 0 });
  }
  return new Map(Array.from(groups, ([cell, { rows }]) => [cell as T, rows]));
}

/** Whether the column holds only the zeros that its format writes for what the release did not record. */
export function isZeroFilled(table: Table, name: "correlation_id" | "bytes"): boolean {
  return traitsOf(table.file).zeroFills === name && table.column(name)?.bounds()?.max === 0;
}

/** The columns with the sizes of a grid or a workgroup, or with their product where the file has no more. */
export function sizeColumns(table: Table, of: "grid" | "workgroup") {
  const axes = AXES.map((axis) => `${of}_${axis}` as const);
  return axes.every((name) => table.column(name))
    ? axes
    : [`${of}_size` as const].filter((name) => table.column(name));
}
