import { add, type Int, subtract, toInt } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { queueOrder } from "./queues.js";

/** The writer repairs chunk by chunk, so its neighbour of a kernel may be a few places off in the whole queue. */
const MAX_DISTANCE = 64;

/**
 * Where two kernels of a queue overlap, the Perfetto writer moves the end of the first and the start
 * of the second to the middle of the overlap. This says whether a time in a trace can be such a middle.
 */
export class OverlapRepair {
  private positions: Uint32Array | undefined;

  constructor(private readonly kernels: Table) {}

  /** `kernels` holds the unaltered times. */
  explains(edge: "start" | "end", row: number, time: Int): boolean {
    return this.neighbours(row).some(
      (other) => (edge === "end" ? this.middle(row, other) : this.middle(other, row)) === time,
    );
  }

  /** `kernels` is the trace itself: both edges of the slice touch a neighbour, as they do once moved. */
  movedBothEdges(row: number): boolean {
    const touches = (edge: "start" | "end", opposite: "start" | "end") =>
      this.neighbours(row).some(
        (other) => this.kernels.cell(opposite, other) === this.kernels.cell(edge, row),
      );
    return touches("start", "end") && touches("end", "start");
  }

  private neighbours(row: number): number[] {
    const { rows, queueOf } = queueOrder(this.kernels);
    if (!this.positions) {
      this.positions = new Uint32Array(rows.length);
      for (let position = 0; position < rows.length; position++) this.positions[rows[position]!] = position;
    }
    const found: number[] = [];
    for (let distance = 1; distance <= MAX_DISTANCE; distance++) {
      for (const other of [rows[this.positions[row]! - distance], rows[this.positions[row]! + distance]]) {
        if (other !== undefined && queueOf[other] === queueOf[row]) found.push(other);
      }
    }
    return found;
  }

  private middle(first: number, second: number): Int | undefined {
    const { kernels } = this;
    const [firstStart, firstEnd] = [kernels.cell("start", first), kernels.cell("end", first)];
    const [start, end] = [kernels.cell("start", second), kernels.cell("end", second)];
    if (firstStart === undefined || firstEnd === undefined || start === undefined || end === undefined)
      return undefined;
    if (start < firstStart || start >= firstEnd) return undefined;
    return add(start, toInt(BigInt(subtract(end < firstEnd ? end : firstEnd, start)) / 2n));
  }
}
