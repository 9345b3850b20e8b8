import type { RowTest } from "../../engine/launches.js";
import { type Int, subtract } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import type { GpuUse } from "../summary.js";

/** With starts and ends each in order, nothing runs between an end and the next start that comes after it. */
function busyAndIdle(starts: Float64Array, ends: Float64Array): { busy: number; idle: number } {
  let idle = 0;
  for (let next = 1; next < starts.length; next++) idle += Math.max(0, starts[next]! - ends[next - 1]!);
  return { busy: ends.at(-1)! - starts[0]! - idle, idle };
}

/** How long at least one kernel ran on each GPU, and how long none did. */
export function gpuUseOf(table: Table, isKept: RowTest | undefined): Omit<GpuUse, "process">[] {
  const [starts, ends, agents] = [table.column("start"), table.column("end"), table.column("agent")];
  const origin = starts?.bounds()?.min;
  if (!starts || !ends || origin === undefined) return [];
  const byAgent = new Map<Int | undefined, [starts: number[], ends: number[]]>();
  for (let row = 0; row < table.length; row++) {
    const [start, end, agent] = [starts.get(row), ends.get(row), agents?.get(row)];
    if (start === undefined || end === undefined || end < start || (isKept && !isKept(row))) continue;
    const times = byAgent.get(agent) ?? byAgent.set(agent, [[], []]).get(agent)!;
    times[0].push(Number(subtract(start, origin)));
    times[1].push(Number(subtract(end, origin)));
  }
  return Array.from(byAgent, ([agent, times]) => ({
    ...(agent !== undefined && { agent: Number(agent) }),
    ...busyAndIdle(new Float64Array(times[0]).sort(), new Float64Array(times[1]).sort()),
  })).sort((a, b) => (a.agent ?? 0) - (b.agent ?? 0));
}
