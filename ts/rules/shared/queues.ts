import { idOrder } from "../../model/id-order.js";
import type { Table } from "../../model/table.js";
import { agentColumn, lanesOf, sortLanes } from "./lanes.js";
import { timesOf } from "./times.js";

/** A table's kernels by agent and queue, and within a queue by start. */
export interface QueueOrder {
  rows: Uint32Array;
  /** By row: a number for its queue. */
  queueOf: Uint32Array;
}

const orders = new WeakMap<Table, QueueOrder>();

export function queueOrder(table: Table): QueueOrder {
  if (!orders.has(table)) {
    const queues = lanesOf(table, agentColumn(table), "queue");
    const { origin, start } = timesOf(table);
    // A kernel without a time comes first.
    const never = -Number(origin);
    const key = (row: number) => {
      const time = start(row);
      return Number.isNaN(time) ? never : time;
    };
    const ids = table.column("dispatch_id");
    orders.set(table, { rows: sortLanes(queues, key, ids && idOrder(ids).rowAt), queueOf: queues.laneOf });
  }
  return orders.get(table)!;
}
