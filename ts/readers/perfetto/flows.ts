import { compareInts, type Int } from "../../model/int.js";
import type { TraceEvent } from "./event.js";

/** Perfetto draws an arrow from each slice with a flow id to the next in time that has the same id. */
export class Flows {
  private readonly steps: { edge: number; time: Int; id: string; ends: boolean }[] = [];

  add(edge: number, { flows = [], timestamp }: TraceEvent): void {
    for (const flow of flows) this.steps.push({ edge, time: timestamp, ...flow });
  }

  /** How many arrows leave each slice. `sliceOf` has the row of each end's slice, or a negative number. */
  countOutgoing(sliceOf: Int32Array): Map<number, number> {
    const counts = new Map<number, number>();
    const latest = new Map<string, number>();
    for (const { edge, id, ends } of this.steps.sort((a, b) => compareInts(a.time, b.time))) {
      const [from, to] = [latest.get(id), edge >= 0 ? edge : sliceOf[~edge]!];
      if (to < 0) continue;
      if (from !== undefined) counts.set(from, (counts.get(from) ?? 0) + 1);
      if (ends) latest.delete(id);
      else latest.set(id, to);
    }
    return counts;
  }
}
