import { ASPECTS } from "../../model/aspects.js";
import type { MinAndMax } from "../../model/column.js";
import type { Domain } from "../../model/domains/index.js";
import { TRACED_DOMAINS } from "../../model/domains/index.js";
import type { ProfileFile } from "../../model/file.js";
import { SDK_FORMATS, traitsOf } from "../../model/format.js";
import type { Int } from "../../model/int.js";
import type { Location } from "../../model/location.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { isIssuingApi, LAUNCHED_DOMAINS } from "../shared/calls.js";
import { commonest } from "../shared/columns.js";

/** What a file says of the execution that wrote it. */
interface Witness {
  file: ProfileFile;
  tables: Table[];
  pid: Int | undefined;
  span: MinAndMax<Int> | undefined;
  place: Location;
}

function witnessOf(file: ProfileFile, tables: Table[]): Witness {
  const withPid = traitsOf(file).mergesProcesses ? undefined : tables.find((table) => table.column("pid"));
  let span: MinAndMax<Int> | undefined;
  for (const table of tables) {
    for (const name of ["start", "end", "init_time", "fini_time"] as const) {
      const bounds = table.column(name)?.bounds();
      // A time of 0 was never taken, and dates nothing.
      if (!bounds?.max) continue;
      span ??= { ...bounds };
      if (bounds.min < span.min) span.min = bounds.min;
      if (bounds.max > span.max) span.max = bounds.max;
    }
  }
  return {
    file,
    tables,
    pid: withPid && commonest(withPid.column("pid")!),
    span,
    place: (withPid ?? tables[0]!).locate(0),
  };
}

/** Counter records are of the same dispatches as kernel records. */
function subjectOf({ domain }: Table): Domain {
  return domain === "counter_collection" ? "kernel_dispatch" : domain;
}

function shareNoValue(
  a: Table,
  b: Table,
  name: "thread" | "start" | "dispatch_id" | "correlation_id",
): boolean {
  const [ours, theirs] = [a.column(name), b.column(name)];
  if (!ours || !theirs || ours.get(0) === theirs.get(0)) return false;
  const values = ours.distinct();
  return ![...theirs.distinct()].some((value) => values.has(value));
}

/** A filter chooses the kernels that are counted, and pauses those that are traced, so none need be both. */
function mayCoincide(a: Table, b: Table): boolean {
  if (a.domain === b.domain) return true;
  return !shareNoValue(
    a,
    b,
    a.column("dispatch_id") && b.column("dispatch_id") ? "dispatch_id" : "correlation_id",
  );
}

/** Why these calls cannot have launched this work. It takes two records, as one alone may just be faulty. */
function launchConflict(work: Witness, calls: Witness): string | undefined {
  const launched = work.tables.find((table) =>
    LAUNCHED_DOMAINS.some((domain) => domain === subjectOf(table)),
  );
  const issuing = calls.tables.find(isIssuingApi);
  if (!launched || !issuing || !work.span || !calls.span) return undefined;
  const isEarlier = work.span.max < calls.span.min;
  if (!isEarlier && !shareNoValue(launched, issuing, "thread")) return undefined;
  // A collection period may have left out the work's own calls, so only calls with matching ids count.
  const [ids, callIds] = [launched.column("correlation_id"), issuing.column("correlation_id")];
  let named = 0;
  for (let row = 0; ids && callIds && row < ids.length && named < 2; row++)
    named += Number(indexOf(callIds).first([ids], row) !== NO_ROW);
  if (named < 2) return undefined;
  return isEarlier
    ? `the ${launched.domain} records end at ${work.span.max}, and the calls with their ids begin at ${calls.span.min}`
    : `the ${launched.domain} records have no thread in common with the calls that have their ids`;
}

function conflictOf(a: Witness, b: Witness): string | undefined {
  if (a.pid && b.pid && a.pid !== b.pid) return `one is of process ${a.pid}, the other of process ${b.pid}`;
  // Different domains, such as markers and kernels, need not overlap in time.
  const pairs = a.tables.flatMap((ours) =>
    b.tables
      .filter(
        (theirs) =>
          subjectOf(theirs) === subjectOf(ours) &&
          ours.column("start") &&
          theirs.column("start") &&
          mayCoincide(ours, theirs),
      )
      .map((theirs) => [ours, theirs] as const),
  );
  if (pairs.length === 0) return launchConflict(a, b) ?? launchConflict(b, a);
  if (!a.span || !b.span) return undefined;
  if (a.span.max < b.span.min || b.span.max < a.span.min) {
    return `one spans ${a.span.min} to ${a.span.max}, the other ${b.span.min} to ${b.span.max}`;
  }
  const areStrangers = pairs.every(
    ([ours, theirs]) => shareNoValue(ours, theirs, "thread") && shareNoValue(ours, theirs, "start"),
  );
  return areStrangers ? "they have no thread and no timestamp in common" : undefined;
}

export const sameRun = defineRule({
  id: "cross/same-run",
  description: "The files of a run come from one execution of one process.",
  hint: "With a fixed -o, processes and later runs overwrite each other file by file. Put %pid% in the name.",
  undermines: ASPECTS,
  formats: SDK_FORMATS,
  check(context) {
    const { profile } = context;
    const tables = context
      .tables("process", ...TRACED_DOMAINS, "counter_collection")
      .filter((table) => !profile.sourceOf(table).standalone);
    const witnesses = [...new Set(tables.map(({ file }) => file))].map((file) =>
      witnessOf(
        file,
        tables.filter((table) => table.file === file),
      ),
    );
    context.skip("fewer than two files have records to compare");
    if (witnesses.length < 2) return;
    context.examine(witnesses.length);
    const conflicts = witnesses.flatMap((a, index) =>
      witnesses.slice(index + 1).flatMap((b) => {
        const reason = conflictOf(a, b);
        return reason ? [{ a, b, reason }] : [];
      }),
    );
    const [first] = conflicts;
    if (!first) return;
    const alike = conflicts.filter(({ a }) => a === first.a).map(({ b }) => b.place);
    context.summarize("the files are not of the same run, so they were not compared");
    context.report({ message: `not the same run: ${first.reason}`, at: [first.a.place, ...alike] });
  },
});
