import type { Table } from "../../model/table.js";
import { defineRule, type RuleContext } from "../rule.js";
import { firstChildRows } from "../shared/counter-values.js";
import { faultOfCount, isWellKnown } from "./values/counts.js";
import { blockOf, parseName } from "./values/names.js";
import { reportStage, valueTables } from "./values/verdicts.js";

/** The other instances of a counter can hide a negative one in their sum. */
function checkInstances(context: RuleContext, sums: Table): void {
  const instances = context.profile.tables("counter_instance").find(({ parent }) => parent === sums.parent);
  const values = instances?.column("value");
  if (!instances || !values || instances.length === sums.length || !((values.bounds()?.min ?? 0) < 0)) return;
  const first = firstChildRows(sums);
  for (let row = 0; row < instances.length; row++) {
    const value = values.get(row) ?? 0;
    if (!(value < 0)) continue;
    const name = parseName(instances.cell("counter", row) ?? "");
    if (!blockOf(name)) continue;
    const record = instances.parentRow(row);
    let sum = first[record]!;
    while (sum < first[record + 1]! - 1 && sums.cell("counter", sum) !== name.text) sum++;
    // A sum that shows the fault has been reported.
    if (!(sums.cell("value", sum)! >= 0)) continue;
    const fault = faultOfCount(name, value, isWellKnown(name), instances.file);
    context.report({ ...fault, message: `in one instance, ${fault.message}`, at: { table: instances, row } });
  }
}

export const counts = defineRule({
  id: "counters/counts",
  description:
    "No counter value is negative or wrapped, and a count of events is whole. Where a formula or an average can cause it, this is a warning.",
  hint: "Hardware counts whole events, upwards. Unless a formula subtracts or averages them, see what rewrote the file.",
  undermines: ["counters"],
  needs: ["counter_value"],
  check(context) {
    reportStage(context, "counts");
    for (const sums of valueTables(context.profile)) checkInstances(context, sums);
  },
});
