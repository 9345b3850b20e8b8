import { traitsOf } from "../../model/format.js";
import { NUMBERED_PASS } from "../../model/passes/names.js";
import { listFew } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { passesOf } from "./shared/context.js";
import { isLost, lackingOf, type Request, requestsOf } from "./shared/requests.js";

const MAX_NAMED_COUNTERS = 8;

/** In the wide form, a pass that is called after a counter keeps its file. Without it, the whole pass is missing. */
function hasLostItsFile({ pass, hasOwnOutput, suppliers }: Request): boolean {
  return (
    !hasOwnOutput &&
    !NUMBERED_PASS.test(pass) &&
    !suppliers.some(({ table }) => traitsOf(table.file).splitsPasses)
  );
}

export const delivered = defineRule({
  id: "passes/delivered",
  description:
    "Every counter that a pass asked for, in a workload's `perfmon` or in a named input file, is in its output.",
  severity: "warning",
  hint: "The profiler leaves out a counter that the GPU lacks, and goes on. Whatever is derived from it is missing or wrong.",
  undermines: ["counters"],
  acrossPasses: true,
  dependsOn: ["passes/joined"],
  check(context) {
    const profile = passesOf(context);
    const requests = requestsOf(profile);
    context.skip(
      requests.length > 0
        ? "no pass has counters"
        : "nothing lists the counters that were asked for; name the profiler's input file as a path",
    );
    const isIntact = !profile.files.some(({ problems }) => problems.damaged);
    for (const request of requests) {
      // passes/complete reports a pass that is gone.
      if (isLost(request) || (profile.passes.isWorkload && hasLostItsFile(request))) continue;
      if (!request.hasOwnOutput && !isIntact) continue;
      context.examine(request.counters.length);
      const lacking = lackingOf(request);
      if (!lacking[0]) continue;
      const counters = lacking.map(({ name }) => name);
      context.report({
        message: `the pass ${request.pass} asked for ${listFew(counters, MAX_NAMED_COUNTERS)}, which its output lacks`,
        at: [lacking[0].at, { file: request.suppliers[0]!.table.file.name }],
        count: lacking.length,
        counters,
      });
    }
  },
});
