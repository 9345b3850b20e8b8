import { traitsOf } from "../../model/format.js";
import type { MergedProfile, MissingPass } from "../../model/passes/merged-profile.js";
import { JOINED_PASSES, NUMBERED_PASS, numberOfPass, TIMING_PASS } from "../../model/passes/names.js";
import { rowNumbers } from "../../model/table.js";
import { list, quote } from "../../support/wording.js";
import { defineRule, type Violation } from "../rule.js";
import { reportProblems } from "../shared/problems.js";
import { passesOf } from "./shared/context.js";
import { isLost, lackingOf, type Request, requestsOf } from "./shared/requests.js";

function capturedNothing(profile: MergedProfile): Violation {
  const [filters] = profile.tables("setting");
  const rows = rowNumbers(filters);
  const said = rows.map((row) => quote(`${filters!.cell("name", row)}: ${filters!.cell("text", row)}`));
  const cause = filters ? `its filter ${list(said)} matched no dispatch` : "no pass has a dispatch";
  return {
    message: `the workload captured nothing: ${cause}`,
    at: filters?.locate(0) ?? { file: profile.name },
  };
}

/** Whether rocprofiler-compute may have deleted the file of a pass, having joined it into another. */
function isJoinedAway(
  { pass }: MissingPass,
  request: Request | undefined,
  { everyPass: passes }: MergedProfile,
): boolean {
  if (request && isLost(request)) return false;
  if (passes.some(({ table }) => traitsOf(table.file).takesTurns)) return true;
  const joined = passes.find(({ name }) => name === JOINED_PASSES);
  if (!joined || !(NUMBERED_PASS.test(pass) || traitsOf(joined.table.file).splitsPasses)) return false;
  // It deletes all of them or none.
  return !passes.some(({ name }) => NUMBERED_PASS.test(name));
}

export const complete = defineRule({
  id: "passes/complete",
  description: "No pass is missing or empty, and a rocprofiler-compute workload captured something.",
  severity: "warning",
  hint: "The program failed in that pass, a filter matched no dispatch, or files were left behind. Collect it again.",
  undermines: ["counters"],
  acrossPasses: true,
  check(context) {
    const profile = passesOf(context);
    const { absent, empty, isWorkload } = profile.passes;
    const passes = profile.everyPass;
    const damaged = profile.files.filter(({ problems }) => problems.damaged);
    // The runs report their own files, but none has those that describe all passes.
    for (const file of profile.shared)
      for (const kind of ["damaged", "bad-row"] as const) reportProblems(context, file, kind);
    if (isWorkload && damaged.length === 0 && passes.every(({ name }) => name === TIMING_PASS)) {
      if (passes.length === 0 || empty.length + absent.length > 0) context.report(capturedNothing(profile));
      return context.summarize("there is nothing to analyse");
    }
    const requests = requestsOf(profile);
    const names = new Set([
      ...passes.map(({ name }) => name),
      ...[...absent, ...empty].map(({ pass }) => pass),
    ]);
    if (names.size + requests.length < 2)
      return context.skip("nothing shows that there is more than one pass");
    context.examine(names.size);
    const report = ({ pass, at }: MissingPass, fault: string, request: Request | undefined) => {
      const counters = request ? lackingOf(request).map(({ name }) => name) : [];
      // The counters of the other passes are none the worse for it.
      context.report({
        message: `the pass ${pass} ${fault}`,
        at,
        counters,
        undermines: counters[0] ? ["counters"] : [],
      });
    };
    const requestOf = ({ pass }: MissingPass) =>
      requests.find((request) => request.pass === (isWorkload ? pass : String(numberOfPass(pass))));
    for (const missing of empty) report(missing, "has no dispatch with counters", requestOf(missing));
    // A damaged file may be the one that holds what seems to be missing.
    if (isWorkload && damaged.length > 0) return;
    for (const missing of absent)
      if (!isJoinedAway(missing, requestOf(missing), profile))
        report(missing, "is missing", requestOf(missing));
    if (isWorkload || damaged.length > 0 || !profile.passes.lineups) return;
    const reported = new Set([...absent, ...empty].map(requestOf));
    for (const request of requests.filter((request) => isLost(request) && !reported.has(request))) {
      report({ pass: request.pass, at: request.counters[0]!.at }, "is missing", request);
    }
  },
});
