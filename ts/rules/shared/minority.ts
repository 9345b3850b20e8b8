import { type Cell, type Column, codesOf } from "../../model/column.js";
import { NO_ROW } from "../../model/row-index.js";
import { isConstant, type Lanes } from "./lanes.js";

/** True if each lane has one cell throughout. False settles nothing. */
function allAgree({ count, laneOf }: Lanes, column: Column<Cell>): boolean {
  const codeOf = codesOf(column)?.codeOf;
  const codes = new Float64Array(count).fill(-1);
  for (let row = 0; codeOf && row < laneOf.length; row++) {
    const lane = laneOf[row]!;
    const code = codeOf(row);
    if (code === codes[lane]) continue;
    if (codes[lane] !== -1) return false;
    codes[lane] = code;
  }
  return codeOf !== undefined;
}

/** Visits each row whose cell is not the commonest of its lane, with the first row that has the commonest. */
export function forEachOddRow(
  lanes: Lanes,
  column: Column<Cell>,
  visit: (row: number, usual: number) => void,
): void {
  if (isConstant(column) || allAgree(lanes, column)) return;
  const { count, laneOf } = lanes;
  const tallies = Array.from({ length: count }, () => new Map<Cell, { first: number; rows: number }>());
  for (let row = 0; row < laneOf.length; row++) {
    const [tally, cell] = [tallies[laneOf[row]!]!, column.get(row)];
    if (cell !== undefined) (tally.get(cell) ?? tally.set(cell, { first: row, rows: 0 }).get(cell)!).rows++;
  }
  const usualRows = tallies.map((tally) =>
    tally.size > 1 ? [...tally.values()].reduce((a, b) => (b.rows > a.rows ? b : a)).first : NO_ROW,
  );
  for (let row = 0; row < laneOf.length; row++) {
    const usual = usualRows[laneOf[row]!]!;
    if (usual !== NO_ROW && (column.get(row) ?? column.get(usual)) !== column.get(usual)) visit(row, usual);
  }
}
