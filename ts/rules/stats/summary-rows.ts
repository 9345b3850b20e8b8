import type { Domain } from "../../model/domains/index.js";
import { TRACED_DOMAINS } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import { domainOfKind } from "../../model/kinds.js";
import type { Table } from "../../model/table.js";
import { count, quote } from "../../support/wording.js";
import type { RuleContext } from "../rule.js";
import { judgeRow } from "./compare.js";
import { Figures, figuresOf } from "./figures.js";

/** By name, less the spaces that the summary's padding hides. Equal names of several domains make one row. */
function mergedFigures(tables: readonly Table[]): Map<string, { figures: Figures; records: Table }> {
  const merged = new Map<string, { figures: Figures; records: Table }>();
  for (const records of tables) {
    for (const [name = "", figures] of figuresOf(records).byName) {
      const entry = merged.get(name.trimEnd()) ?? { figures: new Figures(figures.row), records };
      entry.figures.include(figures);
      merged.set(name.trimEnd(), entry);
    }
  }
  return merged;
}

/** Compares one table of the text summary with the records of the domains in its title. Says whether all was well. */
export function checkSummaryRows(
  context: RuleContext,
  table: Table,
  unalteredRecords: (domain: Domain) => Table | undefined,
): boolean {
  const group = table.cell("group", 0);
  const domains = group ? group.split(" + ").flatMap((kind) => domainOfKind(kind) ?? []) : TRACED_DOMAINS;
  const all = domains.flatMap((domain) => context.profile.companion(table, domain) ?? []);
  const altered = all.filter((records) => !unalteredRecords(records.domain));
  // A trace shows a renamed kernel under its symbol, so any row might hold it.
  if (altered.some(({ file }) => traitsOf(file).isTimeline)) return true;
  const unlisted = mergedFigures(all.filter((records) => !altered.includes(records)));
  const unjudged = new Set(altered.flatMap((records) => [...(records.column("name")?.distinct() ?? [])]));
  // The table of all domains may have rows of one whose file is not there, or that is too new to be read.
  const isExhaustive = altered.length === 0 && Boolean(group) && all.length === group!.split(" + ").length;
  let isSound = true;
  for (let row = 0; row < table.length; row++) {
    const name = table.cell("name", row)!;
    const entry = unlisted.get(name);
    unlisted.delete(name);
    if (unjudged.has(name) || (!entry && !isExhaustive)) continue;
    const fault = entry ? judgeRow(table, row, entry.figures) : { message: "no record has this name" };
    if (!fault) continue;
    isSound &&= "severity" in fault;
    const origin = entry ? entry.records.locate(entry.figures.row) : { file: all[0]!.file.name };
    context.report({ ...fault, at: [{ table, row }, origin] });
  }
  for (const [name, { figures, records }] of table.complete ? unlisted : []) {
    // Kernel rows that were made from counter records have no statistics.
    if (!group && records.domain === "kernel_dispatch" && traitsOf(records.file).makesKernelsFromCounters)
      continue;
    const message = `${quote(name)} has ${count(figures.calls, "record")}, but no row in the summary`;
    context.report({ message, at: [records.locate(figures.row), table.locate(0)] });
    isSound = false;
  }
  return isSound;
}
