import type { Cell, Column } from "../../model/column.js";
import { NO_ROW } from "../../model/row-index.js";
import { isConstant, type Lanes } from "./lanes.js";

/** Visits each row whose cell is not the commonest of its lane, with the first row that has the commonest. */
export function forEachOddRow(
  { count, laneOf }: Lanes,
  column: Column<Cell>,
  visit: (row: number, usual: number) => void,
): void {
  if (isConstant(column)) return;
  const firstCells = new Array<Cell | undefined>(count).fill(undefined);
  const tallies = new Map<number, Map<Cell, { first: number; rows: number }>>();
  for (let row = 0; row < laneOf.length; row++) {
    const lane = laneOf[row]!;
    const cell = column.get(row);
    firstCells[lane] ??= cell;
    if (cell !== firstCells[lane] && cell !== undefined && !tallies.has(lane)) tallies.set(lane, new Map());
  }
  if (tallies.size === 0) return;
  for (let row = 0; row < laneOf.length; row++) {
    const [tally, cell] = [tallies.get(laneOf[row]!), column.get(row)];
    if (tally && cell !== undefined)
      (tally.get(cell) ?? tally.set(cell, { first: row, rows: 0 }).get(cell)!).rows++;
  }
  const usualRows = new Int32Array(count).fill(NO_ROW);
  for (const [lane, tally] of tallies)
    usualRows[lane] = [...tally.values()].reduce((a, b) => (b.rows > a.rows ? b : a)).first;
  for (let row = 0; row < laneOf.length; row++) {
    const [usual, cell] = [usualRows[laneOf[row]!]!, column.get(row)];
    if (usual !== NO_ROW && cell !== undefined && cell !== column.get(usual)) visit(row, usual);
  }
}
