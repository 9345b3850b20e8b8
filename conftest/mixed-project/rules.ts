import { defineRule } from "rocprof-check";
import * as z from "zod";

export const wholeWavefronts = defineRule({
  id: "team/whole-wavefronts",
  description: "Every workgroup is a whole number of wavefronts.",
  hint: "the idle lanes of the last wavefront are wasted",
  needs: ["kernel_dispatch"],
  check({ records, report }) {
    for (const kernel of records("kernel_dispatch")) {
      if (kernel.workgroup_size !== undefined && kernel.workgroup_size % 64n !== 0n) {
        report({ message: `its workgroups have ${kernel.workgroup_size} work-items`, at: kernel });
      }
    }
  },
});

export const shortKernels = defineRule({
  id: "team/short-kernels",
  description: "No kernel runs for longer than the limit.",
  options: z.object({ nanoseconds: z.int().positive().default(1_000_000_000) }),
  needs: ["kernel_dispatch"],
  check({ tables, scan, options }) {
    for (const table of tables()) {
      const durations = table.column("duration");
      if (!durations) continue;
      scan(table, (row) => {
        const duration = durations.get(row) ?? 0;
        return duration > options.nanoseconds ? `took ${duration} ns` : undefined;
      });
    }
  },
});
