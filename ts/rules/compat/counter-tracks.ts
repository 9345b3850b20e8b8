import type { Row } from "../../model/table.js";
import { quote } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { readableFiles } from "../shared/problems.js";

export const counterTracks = defineRule({
  id: "compat/counter-tracks",
  description:
    "The trace has a track for each agent's counter in the JSON file and no other, and each rises above 0.",
  hint: "It takes the default `--agent-index`, and counters that the program moves.",
  undermines: [],
  offByDefault: true,
  needs: ["counter_value"],
  formats: ["json"],
  check(context) {
    const [trace] = readableFiles(context, ["perfetto"]);
    if (!trace) return context.skip("the run has no Perfetto trace");
    const wanted = new Set<string>();
    for (const { agent, counter } of context.records("counter_value"))
      wanted.add(`Agent [${agent}] PMC ${counter}`);
    const peaks = new Map<string, { value: number; at: Row }>();
    for (const table of context.profile.tables("track_sample")) {
      context.scan(table, (row) => {
        const [track = "", value = 0] = [table.cell("track", row), table.cell("value", row)];
        if (!/^Agent .* PMC /.test(track)) return undefined;
        if (value > (peaks.get(track)?.value ?? -Infinity)) peaks.set(track, { value, at: { table, row } });
        return value >= 0 && table.cell("timestamp", row)! > 0
          ? undefined
          : "its value is negative, or its time is 0";
      });
    }
    for (const track of wanted)
      if (!peaks.has(track))
        context.report({ message: `there is no track ${quote(track)}`, at: { file: trace.name } });
    for (const [track, { value, at }] of peaks) {
      const fault = wanted.has(track)
        ? value <= 0 && "never rises above 0"
        : "is of no counter in the JSON file";
      if (fault)
        context.report({ message: `the track ${quote(track)} ${fault}`, at: at.table.locate(at.row) });
    }
  },
});
