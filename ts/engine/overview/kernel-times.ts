import { add, compareInts, type Int } from "../../model/int.js";
import type { Profile } from "../../model/profile.js";
import type { Overview } from "../../model/report.js";
import { shorten } from "../../support/wording.js";
import { kernelTables } from "./timed-tables.js";

const MAX_KERNELS = 12;

export function kernelTimes(profile: Profile): Pick<Overview, "kernels" | "otherKernels"> {
  const byName = new Map<string, { name: string; calls: number; total: Int }>();
  for (const table of kernelTables(profile)) {
    const [names, durations] = [table.column("name"), table.column("duration")!];
    for (let row = 0; row < table.length; row++) {
      const duration = durations.get(row);
      if (duration === undefined || duration < 0) continue;
      const name = names?.get(row) ?? "unnamed";
      if (!byName.has(name)) byName.set(name, { name, calls: 0, total: 0 });
      const kernel = byName.get(name)!;
      kernel.calls++;
      kernel.total = add(kernel.total, duration);
    }
  }
  const ranked = [...byName.values()].sort((a, b) => compareInts(b.total, a.total));
  const rest = ranked.splice(MAX_KERNELS);
  const kernels = ranked.map(({ name, calls, total }) => ({
    name: shorten(name),
    calls,
    total: String(total),
  }));
  if (rest.length === 0) return { kernels };
  const calls = rest.reduce((sum, kernel) => sum + kernel.calls, 0);
  const total = rest.reduce<Int>((sum, kernel) => add(sum, kernel.total), 0);
  return { kernels, otherKernels: { names: rest.length, calls, total: String(total) } };
}
