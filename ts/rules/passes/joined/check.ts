import type { Lineup } from "../../../model/passes/lineup.js";
import type { Pass } from "../../../model/passes/pass.js";
import { groupBy } from "../../../support/group-by.js";
import type { RuleContext } from "../../rule.js";
import { passesOf } from "../shared/context.js";
import { checkCopiedTimes } from "./copied-times.js";
import { checkDispatchList } from "./dispatch-list.js";
import { Join } from "./join.js";

/** The long form has a table for each pass, which is known by its counters. */
function partFor(pass: Pass, { joined }: Lineup): number {
  const shared = joined.map((part) => [...pass.counters].filter((name) => part.counters.has(name)).length);
  return shared.indexOf(Math.max(...shared));
}

export function checkJoined(context: RuleContext): void {
  const profile = passesOf(context);
  context.skip("there is no file that rocprofiler-compute joined, or nothing to compare it with");
  for (const lineup of profile.passes.isWorkload ? profile.lineups : []) {
    const sources = lineup.passes.filter((pass) => lineup.isJoinedIn(pass));
    for (const passes of groupBy(sources, (pass) => String(partFor(pass, lineup)))) {
      new Join(context, lineup.joined[partFor(passes[0]!, lineup)]!, passes).check();
    }
    checkCopiedTimes(context, lineup);
    checkDispatchList(context, lineup);
  }
}
