import type { Table } from "../../../model/table.js";
import type { RuleContext } from "../../rule.js";
import { isAllZero } from "../../shared/counter-values.js";
import { BY_XCC } from "./dispatch-values.js";

/** Every catalogue defines the last two as the first, summed. */
export const WAVE_COUNTERS = ["SQ_WAVES", "SQ_WAVES_sum", "Wavefronts"];

/** The tables of values that have a counter from each group. */
export function tablesWith({ profile, skip }: RuleContext, ...groups: string[][]): Table[] {
  const tables = profile.preferred("counter_value").filter((table) => {
    const collected = table.column("counter")?.distinct();
    return (
      table.column("value") !== undefined &&
      groups.every((names) => names.some((name) => collected?.has(name)))
    );
  });
  const needed = groups.map(([name]) => name).join(" with ");
  const whole = tables.filter((table) => !table.stores("xcc"));
  skip(whole.length > 0 ? "every counter is 0" : tables[0] ? BY_XCC : `the run did not collect ${needed}`);
  // A file of nothing but zeros has one cause, which `counters/all-zero` reports.
  return whole.filter((table) => !isAllZero(table));
}
