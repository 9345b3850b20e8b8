import type { ColumnName } from "../../model/domains/index.js";
import type { Pass } from "../../model/passes/pass.js";
import type { Row } from "../../model/table.js";
import { defineRule, type RuleContext } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { nameOf } from "./shared/context.js";
import { cellDifferences, comparedLineups, launchDifferences, othersOf } from "./shared/differences.js";

/** The GPU of a pass's first dispatch. */
function gpuOf(pass: Pass): Row | undefined {
  const table = pass.definitions.find(({ domain }) => domain === "agent");
  for (let row = 0; table && row < table.length; row++) {
    if (table.cell("logical_node_id", row) === pass.cell("agent", 0)) return { table, row };
  }
  return undefined;
}

const cellOf = (gpu: Row | undefined, name: ColumnName) => gpu?.table.cell(name, gpu.row);

/** Where passes ran on different machines, one number can stand for two models. */
function compareGpus(context: RuleContext, usual: Pass, pass: Pass): void {
  const [expected, found] = [gpuOf(usual), gpuOf(pass)];
  for (const name of ["name", "cu_count"] as const) {
    const [wanted, actual] = [cellOf(expected, name), cellOf(found, name)];
    if (wanted === undefined || actual === undefined || wanted === actual) continue;
    const message = `the GPU of ${nameOf(pass)} has ${name} ${actual}, but that of ${nameOf(usual)} has ${wanted}`;
    context.report(conflict(message, found!, expected!));
    return;
  }
}

/** The profilers that give a dispatch a wave size give it that of its GPU. */
function compareWaveSize(context: RuleContext, pass: Pass): void {
  const gpu = gpuOf(pass);
  const [own, ofGpu] = [pass.cell("wave_size", 0), cellOf(gpu, "wave_front_size")];
  if (own && ofGpu && own !== ofGpu)
    context.report(
      conflict(`its wave size is ${own}, but that of its GPU is ${ofGpu}`, pass.subject(0), gpu!),
    );
}

export const sameLaunch = defineRule({
  id: "passes/same-launch",
  description: "A dispatch has the same GPU, grid, workgroup, LDS, scratch and registers in every pass.",
  severity: "warning",
  hint: "The passes ran other code, other sizes or on another GPU, so their counters do not describe one launch. Fix what varies, and collect them again.",
  undermines: ["counters"],
  acrossPasses: true,
  dependsOn: ["passes/joined"],
  check(context) {
    for (const lineup of comparedLineups(context)) {
      for (const difference of launchDifferences(lineup)) context.report(difference);
      compareWaveSize(context, lineup.usual);
      for (const pass of othersOf(lineup)) {
        for (const difference of cellDifferences(lineup, pass, ["agent"])) context.report(difference);
        compareGpus(context, lineup.usual, pass);
      }
    }
  },
});
