import { type Cell, type Column, codesOf } from "../../model/column.js";
import type { ColumnName } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import { inFileOrder } from "../../model/id-order.js";
import type { Table } from "../../model/table.js";

/** The rows of a table, divided into lanes such as queues or threads. */
export interface Lanes {
  count: number;
  /** By row: the number of its lane. */
  laneOf: Uint32Array;
}

/** True if all rows have the same cell. */
export function isConstant(column: Column<Cell>): boolean {
  if (column.hasGaps()) return false;
  if (typeof column.get(0) === "string") return column.distinct().size === 1;
  const bounds = column.bounds();
  return bounds?.min === bounds?.max;
}

const MAX_REMEMBERED = 2 ** 20;

function divide({ count, laneOf }: Lanes, column: Column<Cell>): Lanes {
  const numbers = Array.from({ length: count }, () => new Map<Cell | undefined, number>());
  const { codeOf, count: codes } = codesOf(column) ?? { codeOf: () => Number.NaN, count: 0 };
  // By old lane and code: the new lane, counted from 1. That spares most rows the maps.
  const remembered = new Uint32Array(Math.min(count * codes, MAX_REMEMBERED));
  // Codes that lie far apart do not fit, but most rows have the code of the one before them in their lane.
  const [lastCodes, lastLanes] = [new Float64Array(count).fill(Number.NaN), new Uint32Array(count)];
  let total = 0;
  for (let row = 0; row < laneOf.length; row++) {
    const lane = laneOf[row]!;
    const code = codeOf(row);
    if (code === lastCodes[lane]) {
      laneOf[row] = lastLanes[lane]!;
      continue;
    }
    const slot = code * count + lane;
    const fits = slot < remembered.length;
    let number = fits ? remembered[slot]! : 0;
    if (number === 0) {
      const cell = column.get(row);
      number = numbers[lane]!.get(cell) ?? ++total;
      numbers[lane]!.set(cell, number);
      if (fits) remembered[slot] = number;
    }
    lastCodes[lane] = code;
    laneOf[row] = lastLanes[lane] = number - 1;
  }
  return { count: total, laneOf };
}

const known = new WeakMap<Table, Map<string, Lanes>>();

/** Rows share a lane if they agree in those of the columns that the table has, and are of one process. */
export function lanesOf(table: Table, ...names: readonly ColumnName[]): Lanes {
  // In the SDK's formats a table is of one process, and another id in it is structure/process-thread's to report.
  const varying = [...(traitsOf(table.file).conventions === "sdk" ? [] : ["pid" as const]), ...names].filter(
    (name) => table.column(name) && !isConstant(table.column(name)!),
  );
  const ofTable = known.get(table) ?? known.set(table, new Map()).get(table)!;
  const key = varying.join();
  if (!ofTable.has(key)) {
    const whole: Lanes = { count: 1, laneOf: new Uint32Array(table.length) };
    ofTable.set(
      key,
      varying.reduce((lanes, name) => divide(lanes, table.column(name)!), whole),
    );
  }
  return ofTable.get(key)!;
}

/** The column that tells a table's agents apart. */
export function agentColumn(table: Table): "agent_label" | "agent" {
  return table.column("agent_label") ? "agent_label" : "agent";
}

/** All rows, lane by lane, and within a lane by `key`. It is quick if `rowAt` gives them nearly in that order. */
export function sortLanes(
  { count, laneOf }: Lanes,
  key: (row: number) => number,
  rowAt = inFileOrder,
): Uint32Array {
  const next = new Uint32Array(count + 1);
  for (let row = 0; row < laneOf.length; row++) next[laneOf[row]! + 1]!++;
  for (let lane = 1; lane <= count; lane++) next[lane]! += next[lane - 1]!;
  const rows = new Uint32Array(laneOf.length);
  for (let position = 0; position < rows.length; position++) {
    const row = rowAt(position);
    rows[next[laneOf[row]!]!++] = row;
  }
  for (let lane = 0; lane < count; lane++) {
    const ofLane = rows.subarray(next[lane - 1] ?? 0, next[lane]);
    if (!mendOrder(ofLane, key)) ofLane.sort((a, b) => key(a) - key(b) || a - b);
  }
  return rows;
}

/** An insertion sort, which gives up once it has made as many moves as there are rows. */
function mendOrder(rows: Uint32Array, key: (row: number) => number): boolean {
  let largest = Number.NEGATIVE_INFINITY;
  let moves = 0;
  for (let position = 0; position < rows.length; position++) {
    const row = rows[position]!;
    const value = key(row);
    if (value >= largest) {
      largest = value;
      continue;
    }
    let place = position;
    for (; place > 0 && key(rows[place - 1]!) > value; place--) rows[place] = rows[place - 1]!;
    rows[place] = row;
    moves += position - place;
    if (moves > rows.length) return false;
  }
  return true;
}
