import { API_DOMAINS } from "../../model/domains/index.js";
import { CONVERTED } from "../../model/format.js";
import { toInt } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { quote } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { commonest } from "../shared/columns.js";
import { examineFile, readableFiles, reportProblems } from "../shared/problems.js";

const ANNOTATIONS = [
  ["annotated_start", "begin_ns", "start"],
  ["annotated_end", "end_ns", "end"],
  ["annotated_duration", "delta_ns", "duration"],
] as const;

/** A slice repeats its times, its correlation id and its thread or stream; the repeats must agree. */
function checkRepeats(context: RuleContext, table: Table, flowKey: unknown): void {
  const report = (row: number, message: string) => context.report({ message, at: { table, row } });
  for (const [name, key, actual] of ANNOTATIONS) {
    const annotated = table.column(name);
    for (let row = 0; row < table.length && annotated; row++) {
      if (annotated.get(row) === undefined) continue;
      report(
        row,
        `its annotation ${key} is ${annotated.get(row)}, but the slice's ${actual} is ${table.cell(actual, row)}`,
      );
    }
  }
  if (table.file.dialect === CONVERTED) return;
  const flows = table.column("flow_key");
  const hasOtherFlows = flows && [...flows.distinct()].some((key) => key !== flowKey);
  for (let row = 0; row < table.length && hasOtherFlows; row++) {
    if ((flows.get(row) ?? flowKey) !== flowKey)
      report(row, "its flow id does not go with its correlation id");
  }
  const [name, pattern] = API_DOMAINS.includes(table.domain)
    ? (["thread", /^THREAD \d+ \((\d+)\)$/] as const)
    : (["stream", /^STREAM \[" (\d+) "\]/] as const);
  const owners = table.column("track")?.map((track) => {
    const id = pattern.exec(track)?.[1];
    return id === undefined ? undefined : toInt(BigInt(id));
  });
  const own = table.column(name);
  for (let row = 0; row < table.length && own && owners; row++) {
    const owner = owners.get(row);
    if (owner === undefined || owner === (own.get(row) ?? owner)) continue;
    report(row, `its ${name} is ${own.get(row)}, but it is on the track ${quote(table.cell("track", row)!)}`);
  }
}

export const perfettoComplete = defineRule({
  id: "cross/perfetto-complete",
  description:
    "In a Perfetto trace every slice ends and agrees with its annotations, every name and track resolves, and no data was lost.",
  hint: "A viewer opens such a trace without complaint, and may show less than was recorded.",
  undermines: ["kernel-counts", "durations", "order"],
  formats: ["perfetto", "otf2"],
  check(context) {
    for (const file of readableFiles(context, ["perfetto", "otf2"])) {
      examineFile(context, file);
      // What is broken after a loss only follows from it.
      reportProblems(context, file, file.problems["data-loss"] ? "data-loss" : "broken-trace");
      reportProblems(context, file, "stray-byte", { severity: "warning", undermines: [] });
      if (!file.problems["data-loss"]) reportProblems(context, file, "stray-end", { severity: "warning" });
    }
    for (const { tables } of context.profile.sources.filter(({ format }) => format === "perfetto")) {
      const slices = tables.filter((table) => table.length > 0 && table.stores("correlation_id"));
      const flows = [...slices].sort((a, b) => b.length - a.length)[0]?.column("flow_key");
      for (const table of slices) checkRepeats(context, table, flows && commonest(flows));
    }
  },
});
