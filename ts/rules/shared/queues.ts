import type { Cell } from "../../model/column.js";
import { traitsOf } from "../../model/format.js";
import { type Int, subtract } from "../../model/int.js";
import type { Table } from "../../model/table.js";

/** A table's kernels by agent and queue, and within a queue by start. */
export interface QueueOrder {
  rows: Uint32Array;
  /** By row: a number for its queue. */
  queueOf: Uint32Array;
}

const orders = new WeakMap<Table, QueueOrder>();

function numberQueues(table: Table): { queueOf: Uint32Array; sizes: number[] } {
  const [agents, queues] = [table.column("agent_label") ?? table.column("agent"), table.column("queue")];
  // Each process numbers its own queues.
  const pids = table.column("pid");
  const isMerged =
    pids?.bounds()?.min !== pids?.bounds()?.max && traitsOf(table.file).conventions === "legacy";
  const numbers = new Map<Cell | undefined, Map<Int | undefined, number>>();
  const queueOf = new Uint32Array(table.length);
  const sizes: number[] = [];
  for (let row = 0; row < table.length; row++) {
    const agent = isMerged ? `${pids!.get(row)} ${agents?.get(row)}` : agents?.get(row);
    const queue = queues?.get(row);
    const ofAgent = numbers.get(agent) ?? new Map<Int | undefined, number>();
    let number = ofAgent.get(queue);
    if (number === undefined) {
      number = sizes.push(0) - 1;
      numbers.set(agent, ofAgent.set(queue, number));
    }
    queueOf[row] = number;
    sizes[number]!++;
  }
  return { queueOf, sizes };
}

export function queueOrder(table: Table): QueueOrder {
  const known = orders.get(table);
  if (known) return known;
  const { queueOf, sizes } = numberQueues(table);
  let total = 0;
  const next = sizes.map((size) => {
    total += size;
    return total - size;
  });
  const rows = new Uint32Array(table.length);
  for (let row = 0; row < table.length; row++) rows[next[queueOf[row]!]!++] = row;
  const starts = table.column("start");
  const earliest = starts?.bounds()?.min ?? 0;
  const delay = (row: number) => subtract(starts?.get(row) ?? earliest, earliest);
  sizes.forEach((size, queue) => {
    const ofQueue = rows.subarray(next[queue]! - size, next[queue]);
    if (ofQueue.every((row, index) => index === 0 || delay(ofQueue[index - 1]!) <= delay(row))) return;
    ofQueue.sort((a, b) => Number(subtract(delay(a), delay(b))) || a - b);
  });
  orders.set(table, { rows, queueOf });
  return { rows, queueOf };
}
