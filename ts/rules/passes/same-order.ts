import { subtract } from "../../model/int.js";
import type { Lineup } from "../../model/passes/lineup.js";
import type { Pass } from "../../model/passes/pass.js";
import { defineRule, type RuleContext } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { nameOf, passesOf } from "./shared/context.js";
import { cellDifferences, comparedLineups, escapesFilter, othersOf } from "./shared/differences.js";

/** rocprofiler-compute numbers the rows of some files anew: from 0, from 1, or in steps of one row for each XCC. */
function isRenumbered(pass: Pass): boolean {
  const id = (dispatch: number) => pass.cell("dispatch_id", dispatch) ?? 0;
  for (let dispatch = 1; dispatch < pass.length; dispatch++) {
    if (!(id(1) > id(0)) || subtract(id(dispatch), id(dispatch - 1)) !== subtract(id(1), id(0))) return false;
  }
  return true;
}

/** Reports each dispatch that has another place than in the usual pass, and says whether there was one. */
function reportMoved(context: RuleContext, lineup: Lineup, pass: Pass): boolean {
  const { usual } = lineup;
  const { of } = lineup.pairingWith(pass);
  let isMoved = false;
  for (let dispatch = 0; dispatch < usual.length; dispatch++) {
    if (of(dispatch) === dispatch) continue;
    isMoved = true;
    const message = `it is launch ${of(dispatch) + 1} of ${nameOf(pass)}, but launch ${dispatch + 1} of ${nameOf(usual)}`;
    context.report(conflict(message, pass.subject(of(dispatch)), usual.subject(dispatch)));
  }
  return isMoved;
}

export const sameOrder = defineRule({
  id: "passes/same-order",
  description: "A dispatch has the same place and number in every pass.",
  severity: "warning",
  hint: "Threads and streams can launch in another order each time. A join by row or dispatch id then pairs different kernels: join by kernel, grid and occurrence, as `merged_dispatch` does.",
  undermines: ["counters"],
  acrossPasses: true,
  dependsOn: ["passes/joined"],
  check(context) {
    const profile = passesOf(context);
    // One lost dispatch moves all that follow.
    if (profile.whyNotMerged && profile.passes.lineups) return context.skip("the passes cannot be joined");
    for (const lineup of comparedLineups(context)) {
      for (const pass of othersOf(lineup)) {
        if (escapesFilter(pass, profile) || reportMoved(context, lineup, pass)) continue;
        if (profile.passes.isWorkload && isRenumbered(pass) && isRenumbered(lineup.usual)) continue;
        for (const difference of cellDifferences(lineup, pass, ["dispatch_id"])) context.report(difference);
      }
    }
  },
});
