import { traitsOf } from "../../model/format.js";
import { inFileOrder } from "../../model/id-order.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";
import { count, percent } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { CallFinder } from "../shared/calls.js";
import { areOfCounters } from "../shared/partial-trace.js";
import { tablesWith } from "../shared/tables.js";
import { timesOf } from "../shared/times.js";

const LAUNCH =
  /^hip(Ext|Hcc)?(Module)?Launch(Cooperative)?Kernel(ExC|_spt)?$|^hip(DrvLaunchKernelEx|LaunchByPtr)$/;

function rowsNamed(calls: Table, pattern: RegExp): number[] {
  const matches = calls.column("name")!.map((name) => pattern.test(name));
  const rows: number[] = [];
  if (matches.distinct().has(true))
    for (let row = 0; row < calls.length; row++) if (matches.get(row)) rows.push(row);
  return rows;
}

/** A launch while a stream is captured goes into a graph, and runs nothing. Any thread may make it. */
function withoutCaptured(calls: Table, launches: number[]): number[] {
  const edges = rowsNamed(calls, /^hipStream(Begin|End)Capture/);
  if (edges.length === 0) return launches;
  const { start } = timesOf(calls);
  const steps = new Map(edges.map((row) => [row, calls.cell("name", row)!.includes("Begin") ? 1 : -1]));
  const inOrder = [...launches, ...edges].sort((a, b) => start(a) - start(b));
  // A trace may begin in the middle of a capture.
  let open = Number(steps.get(inOrder.find((row) => steps.has(row))!) === -1);
  return inOrder.filter((row) => {
    open = Math.max(0, open + (steps.get(row) ?? 0));
    return open === 0 && !steps.has(row);
  });
}

/** The launches whose id no kernel has, if the ids tell. With HSA traced too, a kernel has the id of an inner call. */
function orphansAmong(
  launches: number[],
  calls: Table,
  kernels: Table,
  profile: Profile,
): number[] | undefined {
  const [ids, kernelIds] = [calls.column("correlation_id"), kernels.column("correlation_id")];
  if (!ids || !kernelIds) return undefined;
  const finder = new CallFinder(profile, calls, kernelIds);
  const launchOf = finder.read((api) => (api === calls ? inFileOrder : undefined));
  const hasKernel = new Uint8Array(calls.length);
  for (let row = 0; row < kernels.length; row++) {
    const launch = launchOf(finder.numberOf(row));
    if (launch >= 0) hasKernel[launch] = 1;
  }
  const orphans = launches.filter((row) => !hasKernel[row]);
  if (orphans.length === launches.length) return undefined;
  if (traitsOf(calls.file).conventions === "sdk") return orphans;
  // Other tools record a window of time, at whose end the last launches have not run yet.
  const last = kernelIds.bounds()!.max;
  return orphans.filter((row) => ids.get(row)! < last);
}

/** A database does not say whether kernels were traced. Another file with kernel records of its own does. */
function mayBeFiltered(kernels: Table, profile: Profile): boolean {
  return (
    profile.tables("kernel_dispatch").every((table) => traitsOf(table.file).makesKernelsFromCounters) &&
    areOfCounters(kernels, profile)
  );
}

export const launchesDispatched = defineRule({
  id: "kernel/launches-dispatched",
  description:
    "Each traced call that launches a kernel has a kernel record, unless it was captured into a graph.",
  severity: "warning",
  hint: "Unless these launches failed or were still running at exit, the profiler lost their kernels.",
  undermines: ["kernel-counts"],
  needs: ["hip_api"],
  dependsOn: ["cross/same-run", "structure/readable"],
  yieldsTo: ["corr/api-unique", "kernel/dispatch-complete"],
  check(context) {
    const { profile } = context;
    context.skip("no call that launches a kernel was traced, or the run has counters and no kernel trace");
    for (const table of tablesWith(profile, "hip_api", "name")) {
      const isSdk = traitsOf(table.file).conventions === "sdk";
      const kernels = isSdk
        ? profile.companion(table, "kernel_dispatch")
        : profile.sourceOf(table).table("kernel_dispatch");
      if (kernels?.complete === false || !(isSdk || kernels)) continue;
      // A run that collects counters has their records in place of a kernel trace, and only of the chosen kernels.
      if (kernels ? isSdk && mayBeFiltered(kernels, profile) : profile.companion(table, "counter_collection"))
        continue;
      const launches = withoutCaptured(table, rowsNamed(table, LAUNCH));
      const orphans =
        kernels && !profile.companion(table, "hsa_api")
          ? orphansAmong(launches, table, kernels, profile)
          : undefined;
      if (!isSdk && !orphans) continue;
      context.examine(launches.length);
      const lacking = orphans?.length ?? launches.length - (kernels?.length ?? 0);
      if (lacking <= 0) continue;
      if (!kernels) context.hint("Trace with --kernel-trace.");
      const first = kernels ? orphans?.[0] : launches[0];
      const numbers = `${count(launches.length, "launch", "launches")} and ${count(kernels?.length ?? 0, "kernel record")}`;
      context.summarize(`${percent(lacking / launches.length)} of the launches have no kernel record`);
      context.report({
        message: `${count(lacking, "launch has", "launches have")} no dispatch${first === undefined ? "" : ", this one first"}: there are ${numbers}`,
        at: first === undefined ? { file: table.file.name } : { table, row: first },
        count: lacking,
      });
    }
  },
});
