import { LEGACY_FORMATS } from "../../model/format.js";
import type { Int } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { list, shorten } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { firstChildRows } from "../shared/counter-values.js";

/** A log may hold several passes, each a process with counters of its own. */
function countersByProcess(values: Table): Map<Int | undefined, Set<string>> {
  const [pids, names] = [values.column("pid"), values.column("counter")!];
  if (pids?.bounds()?.min === pids?.bounds()?.max)
    return new Map([[pids?.get(0), new Set(names.distinct())]]);
  const byProcess = new Map<Int | undefined, Set<string>>();
  for (let row = 0; row < values.length; row++) {
    const pid = pids?.get(row);
    byProcess.set(pid, (byProcess.get(pid) ?? new Set<string>()).add(names.get(row)!));
  }
  return byProcess;
}

function checkDispatches(context: RuleContext, values: Table, counted: Table, dispatches: Table): void {
  const [due, first] = [countersByProcess(values), firstChildRows(values)];
  let record = 0;
  context.scan(dispatches, (row) => {
    const isCounted = record < counted.length && counted.parentRow(record) === row;
    const [from, to] = isCounted ? [first[record]!, first[++record]!] : [0, 0];
    const names = due.get(dispatches.cell("pid", row));
    if (!names || to - from >= names.size) return undefined;
    const lacking = new Set(names);
    for (let at = from; at < to; at++) lacking.delete(values.cell("counter", at)!);
    const counters = [...lacking];
    return {
      message: `it has no ${shorten(list(counters, "or"))}, as other dispatches of its process do`,
      counters,
    };
  });
}

export const countersComplete = defineRule({
  id: "legacy/counters-complete",
  description: "In rocprof v1 or v2 output, every dispatch of a process has the same counters.",
  severity: "warning",
  hint: "v1 runs the application once per pmc line and merges by dispatch number, which needs the same launches each time.",
  undermines: ["counters"],
  needs: ["counter_value"],
  formats: LEGACY_FORMATS,
  check(context) {
    context.skip("some records could not be read");
    for (const values of context.tables()) {
      const dispatches = values.parent?.parent;
      if (dispatches && values.complete) checkDispatches(context, values, values.parent!, dispatches);
    }
  },
});
