import { LEGACY_FORMATS } from "../../model/format.js";
import { subtract } from "../../model/int.js";
import { defineRule } from "../rule.js";

export const duration = defineRule({
  id: "legacy/duration",
  description: "rocprof v1's `DurationNs` is `EndNs` less `BeginNs`.",
  hint: "A spreadsheet keeps 15 digits of a timestamp and writes zeros for the rest.",
  undermines: ["durations"],
  needs: ["kernel_dispatch"],
  formats: LEGACY_FORMATS,
  check(context) {
    for (const table of context.tables().filter((candidate) => candidate.stores("duration"))) {
      const [starts, ends, durations] = [
        table.column("start"),
        table.column("end"),
        table.column("duration"),
      ];
      context.scan(table, (row) => {
        const [start, end, written] = [starts?.get(row), ends?.get(row), durations?.get(row)];
        if (start === undefined || end === undefined || written === undefined) return undefined;
        const actual = subtract(end, start);
        return written === actual
          ? undefined
          : `DurationNs is ${written}, but its times are ${actual} ns apart`;
      });
    }
  },
});
