// What the program of upstream's `rocpd` suite must give: two threads, each with two events that it records 500 times.
import type { Table } from "../../model/table.js";
import { count } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { annotatedTraces } from "./shared.js";

const CALLS = { hipEventCreate: 4, hipEventRecord: 2000, hipEventDestroy: 4 };

/** The `event` argument of each such call. */
function eventsOf(tables: readonly Table[], call: string): unknown[] {
  const events: unknown[] = [];
  for (const table of tables) {
    for (let row = 0; row < table.length; row++) {
      if (table.cell("argument", row) !== "event" || table.cell("name", row) !== call) continue;
      events.push(table.cell("text", row) ?? table.cell("integer", row));
    }
  }
  return events;
}

export const eventAnnotations = defineRule({
  id: "compat/event-annotations",
  description:
    "The HIP events of upstream's rocpd suite are each created once, recorded, and destroyed once.",
  hint: "It knows only that program, converted with `--annotate-args`.",
  undermines: [],
  offByDefault: true,
  formats: ["perfetto"],
  reads: () => ["shown_trace", "slice_argument"],
  check(context) {
    for (const { at, tables } of annotatedTraces(context)) {
      const fail = (message: string) => context.report({ message, at });
      const [, recorded, destroyed] = Object.entries(CALLS).map(([call, wanted]) => {
        const events = eventsOf(tables, call);
        const distinct = new Set(events);
        if (events.length !== wanted)
          fail(`${call} names an event in ${count(events.length, "call")}, not ${wanted}`);
        if (call !== "hipEventRecord" && distinct.size < events.length) fail(`${call} names an event twice`);
        return distinct;
      });
      // hipEventCreate shows where the handle will be put, so it cannot be matched.
      for (const event of recorded!)
        if (!destroyed!.has(event)) fail(`the event ${event} is never destroyed`);
      for (const event of destroyed!) if (!recorded!.has(event)) fail(`the event ${event} is never recorded`);
    }
  },
});
