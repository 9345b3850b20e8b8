import { ASPECTS } from "../../model/aspects.js";
import type { Domain } from "../../model/domains/index.js";
import { whyUnread } from "../../model/file.js";
import { SDK_FORMATS, traitsOf } from "../../model/format.js";
import type { Source } from "../../model/profile.js";
import type { Aspect } from "../../model/report.js";
import { NO_ROW, RowIndex } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { count } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { isOmittedBy, PAIRINGS, type Pairing } from "./agreement.js";
import { CellComparison } from "./comparison.js";
import { isLostInConversion, outsideWindow } from "./converted.js";
import { compareDatabaseDetails } from "./database-details.js";
import { join, keyColumns } from "./join.js";
import { renameTest } from "./kernel-names.js";
import { allowDatabaseLosses } from "./lost-in-database.js";
import { compareSliceCounters } from "./slice-counters.js";

/** One of the two sides of a comparison. A whole-run format may lack the table altogether. */
interface Side {
  source: Source;
  table: Table | undefined;
}

function omittedRows(table: Table, other: Source): Uint8Array {
  const omitted = new Uint8Array(table.length);
  for (let row = 0; row < table.length; row++) if (isOmittedBy(other.format, table, row)) omitted[row] = 1;
  return omitted;
}

/** Marks as done the unpaired rows that `rocpd convert` leaves out, with a warning where a time window did. */
function allowConversion(context: RuleContext, table: Table, done: Uint8Array, other: Source): void {
  const own = context.profile.sourceOf(table);
  const converted = [other, own].find((source) => source.converted);
  for (let row = done.indexOf(0); converted && row >= 0; row = done.indexOf(0, row + 1)) {
    if (isLostInConversion(table, row, converted)) done[row] = 1;
  }
  const cut = other.converted ? outsideWindow(table, done, other) : [];
  for (const row of cut) done[row] = 1;
  if (cut.length === 0) return;
  context.report({
    message: `it is in ${own.label}, but before or after all that ${other.label} holds, as if a time window was cut`,
    at: [{ table, row: cut[0]! }, { file: other.files[0]!.name }],
    severity: "warning",
    count: cut.length,
  });
}

const UNDERMINED_BY_LOSS: Partial<Record<Domain, Aspect[]>> = {
  kernel_dispatch: ["kernel-counts"],
  counter_collection: ["counters"],
  counter_value: ["counters"],
};

/** Reports the rows that have no partner, and returns how many. */
function reportUnpaired(
  context: RuleContext,
  { keys }: Pairing,
  table: Table,
  done: Uint8Array,
  other: Side,
): number {
  if (other.table?.complete === false || !done.includes(0)) return 0;
  allowDatabaseLosses(table, done, context.profile, other.source);
  allowConversion(context, table, done, other.source);
  const { label } = context.profile.sourceOf(table);
  const key = keys.map((names) => keyColumns(table, names)).find(Boolean);
  const paired =
    key &&
    new RowIndex(
      key,
      done.map((isDone) => 1 - isDone),
    );
  const elsewhere = { file: (other.table?.file ?? other.source.files[0]!).name };
  let unpaired = 0;
  for (let row = done.indexOf(0); row >= 0; row = done.indexOf(0, row + 1), unpaired++) {
    const twin = paired?.first(key!, row) ?? NO_ROW;
    const message =
      twin === NO_ROW
        ? `it is in ${label}, but not in ${other.source.label}`
        : `it is in ${label} more often than in ${other.source.label}`;
    context.report({
      message,
      at: [{ table, row }, ...(twin === NO_ROW ? [] : [{ table, row: twin }]), elsewhere],
      undermines: UNDERMINED_BY_LOSS[table.domain] ?? [],
    });
  }
  return unpaired;
}

/** Returns how many records differ. */
function compareSides(context: RuleContext, pairing: Pairing, a: Side & { table: Table }, b: Side): number {
  if (!b.table) return reportUnpaired(context, pairing, a.table, omittedRows(a.table, b.source), b);
  const comparison = new CellComparison(a.table, b.table, context.profile);
  if (comparison.areCopies) return 0;
  const { differing, doneA, doneB } = join(
    comparison,
    pairing.keys,
    omittedRows(a.table, b.source),
    omittedRows(b.table, a.source),
  );
  const mayBeRenamed = differing.length > 0 ? renameTest(a.table, b.table, context.profile) : undefined;
  for (let index = 0; index < differing.length; index += 2) {
    const [rowA, rowB] = [differing[index]!, differing[index + 1]!];
    const isDoubtful =
      mayBeRenamed && comparison.agreesButFor(rowA, rowB, "name") && mayBeRenamed(rowA, rowB);
    const doubt = isDoubtful ? ": was the run made with --kernel-rename?" : "";
    context.report({
      ...(isDoubtful && { severity: "warning" }),
      ...conflict(
        comparison.explain(rowA, rowB, a.source.label, b.source.label) + doubt,
        { table: a.table, row: rowA },
        { table: b.table, row: rowB },
      ),
      undermines: comparison.undermined(rowA, rowB),
    });
  }
  return (
    differing.length / 2 +
    reportUnpaired(context, pairing, a.table, doneA, b) +
    reportUnpaired(context, pairing, b.table, doneB, a)
  );
}

function sidesOf({ domain }: Pairing, sources: readonly Source[]): Side[] {
  const isDirect = (source: Source) => !traitsOf(source.files[0]!).makesKernelsFromCounters;
  const isUntimed = (table: Table | undefined) => table && !table.column("start");
  // Without a kernel trace, rocpd makes its kernel rows of the counter or SPM records, and the converter passes them on.
  const isMadeUp =
    domain === "kernel_dispatch" &&
    !sources.some((source) => isDirect(source) && source.table(domain)) &&
    sources.some((source) => source.table("counter_value") ?? isUntimed(source.table(domain)));
  return sources.flatMap((source) => {
    const table = source.tables.find((candidate) => candidate.domain === domain);
    if (isMadeUp && isDirect(source)) return [];
    const isLossy = source.files.some(({ problems }) => problems["data-loss"] || problems["missing-section"]);
    return table || (traitsOf(source).keeps?.includes(domain) && !isLossy) ? [{ source, table }] : [];
  });
}

export const records = defineRule({
  id: "cross/records",
  description:
    "Any two formats hold the same records, cell for cell, but for the differences that their writers make.",
  hint: "A file was edited or replaced after the run, or one of the profiler's writers has a defect.",
  undermines: ASPECTS,
  formats: SDK_FORMATS,
  dependsOn: ["cross/same-run"],
  check(context) {
    const { profile } = context;
    const sources = profile.sources.filter((source) => traitsOf(source).keeps && !source.standalone);
    context.skip(profile.files.map(whyUnread).find(Boolean) ?? "no records are in two formats");
    const summaries: string[] = [];
    for (const pairing of PAIRINGS) {
      const sides = sidesOf(pairing, sources);
      // The richest format has every column that two others share, so each is compared with it alone.
      const reference = sides.find((side): side is Side & { table: Table } => Boolean(side.table?.length));
      for (const other of sides) {
        if (!reference || other === reference) continue;
        const total = Math.max(reference.table.length, other.table?.length ?? 0);
        const faults = compareSides(context, pairing, reference, other);
        context.examine(total);
        if (faults === 0) continue;
        const between = `between ${reference.source.label} and ${other.source.label}`;
        summaries.push(
          `${faults} of ${Math.max(total, faults)} ${pairing.noun} ${faults === 1 ? "differs" : "differ"} ${between}`,
        );
      }
    }
    const wrongCounters = compareSliceCounters(context, sources);
    if (wrongCounters > 0)
      summaries.push(
        `${count(wrongCounters, "counter annotation")} in Perfetto ${wrongCounters === 1 ? "is" : "are"} wrong`,
      );
    const wrongDetails = compareDatabaseDetails(context, sources);
    if (wrongDetails > 0)
      summaries.push(
        `JSON and rocpd differ in ${count(wrongDetails, "argument or counter", "arguments or counters")}`,
      );
    context.summarize(summaries.slice(0, 2).join("; ") + (summaries.length > 2 ? "; and more" : ""));
  },
});
