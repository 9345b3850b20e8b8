import { SDK_FORMATS } from "../../model/format.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import { count } from "../../support/wording.js";
import { defineRule } from "../rule.js";

const LAUNCH =
  /^hip(Ext|Hcc)?(Module)?Launch(Cooperative)?Kernel(ExC|_spt)?$|^hip(DrvLaunchKernelEx|LaunchByPtr)$/;

export const launchesDispatched = defineRule({
  id: "kernel/launches-dispatched",
  description: "There are at least as many kernel records as traced calls that launch a kernel.",
  severity: "warning",
  hint: "Trace with --kernel-trace. Launches that were captured into a graph, failed, or were still running at exit have no record either.",
  undermines: ["kernel-counts"],
  needs: ["hip_api"],
  formats: SDK_FORMATS,
  dependsOn: ["cross/same-run", "structure/readable"],
  check(context) {
    const { profile } = context;
    context.skip("no call that launches a kernel was traced");
    for (const table of profile.preferred("hip_api", ({ file }) => SDK_FORMATS.includes(file.format))) {
      const isLaunch = table.column("name")?.map((name) => LAUNCH.test(name));
      const kernels = profile.companion(table, "kernel_dispatch");
      if (!isLaunch?.distinct().has(true) || kernels?.complete === false) continue;
      const launches: number[] = [];
      for (let row = 0; row < table.length; row++) if (isLaunch.get(row)) launches.push(row);
      context.examine(launches.length);
      const lacking = launches.length - (kernels?.length ?? 0);
      if (lacking <= 0) continue;
      // With HSA traced too, a kernel has the id of an inner call, and the ids do not say which launch is meant.
      const [ids, kernelIds] = [table.column("correlation_id"), kernels?.column("correlation_id")];
      const orphan = launches.find(
        (row) => !ids || !kernelIds || indexOf(kernelIds).first([ids], row) === NO_ROW,
      );
      const numbers = `${count(launches.length, "launch", "launches")} and ${count(kernels?.length ?? 0, "kernel record")}`;
      const isKnown = orphan !== undefined && (!kernels || !profile.companion(table, "hsa_api"));
      context.report({
        message: `${count(lacking, "launch has", "launches have")} no dispatch${isKnown ? ", this one first" : ""}: there are ${numbers}`,
        at: isKnown ? { table, row: orphan } : { file: table.file.name },
        count: lacking,
      });
    }
  },
});
