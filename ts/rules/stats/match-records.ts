import { isDomain } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import type { Location } from "../../model/location.js";
import type { Profile } from "../../model/profile.js";
import { laterPasses, replayedRecords } from "../../model/replay.js";
import type { Aspect } from "../../model/report.js";
import type { Row, Table } from "../../model/table.js";
import { count, quote } from "../../support/wording.js";
import { isSummedBy } from "../legacy/statistics.js";
import { defineRule, type RuleContext, type Violation } from "../rule.js";
import { differingSums, judgeRow, sumsOf } from "./compare.js";
import { type Figures, figuresOf } from "./figures.js";
import { checkPercentages } from "./percentages.js";
import { checkSummaryRows } from "./summary-rows.js";
import { suspectsOf } from "./suspects.js";

/** The records that statistics sum up: of their own source, or else of a format that keeps names and times as they were. */
function recordsFor(stats: Table, domain: string | undefined, profile: Profile): Table | undefined {
  if (domain === undefined || !isDomain(domain)) return undefined;
  const records = profile.companion(stats, domain);
  if (
    !records?.complete ||
    !records.column("start") ||
    !records.column("end") ||
    records.column("name")?.hasGaps()
  )
    return undefined;
  if (traitsOf(stats.file).conventions === "legacy")
    return isSummedBy(stats, records, profile) ? records : undefined;
  // A database keeps one pass of a replayed kernel, and the statistics have them all.
  const hasOnePass = domain === "kernel_dispatch" && traitsOf(records.file).makesKernelsFromCounters;
  if (hasOnePass && replayedRecords(profile) && laterPasses(records).size === 0) return undefined;
  return traitsOf(records.file).alters?.includes(domain) ? undefined : records;
}

/** A doubled row is stats/row-consistent's to report, and would make the table's sums and shares look wrong too. */
function repeatsName(table: Table): boolean {
  const names = table.column("name");
  return names !== undefined && !names.hasGaps() && names.distinct().size < table.length;
}

/** Searching for the record behind a wrong row reads all records, so only the first few rows get a search. */
const MAX_SEARCHES = 4;

/** A row's fault, with the records that can be its cause, or else the first that it sums up. */
function placed(
  fault: Violation,
  { table, row }: Row,
  figures: Figures,
  records: Table,
  search: boolean,
): Violation {
  const suspects = search ? suspectsOf(table, row, figures, records) : [];
  const isMiscounted = table.cell("calls", row) !== figures.calls && records.domain === "kernel_dispatch";
  const undermines: Aspect[] = isMiscounted ? ["kernel-counts"] : ["durations"];
  if (suspects.length === 0)
    return { ...fault, undermines, at: [{ table, row }, records.locate(figures.row)] };
  const culprit = suspects.length > 1 ? "one of these records" : "this one record";
  return {
    message: `${fault.message}; ${culprit} would account for it`,
    undermines,
    at: [{ table, row }, ...suspects.map((suspect) => records.locate(suspect))],
  };
}

/** Says whether all was well. */
function checkRows(context: RuleContext, table: Table): boolean {
  if (traitsOf(table.file).groupsStatistics)
    return checkSummaryRows(context, table, (domain) => recordsFor(table, domain, context.profile));
  const records = recordsFor(table, table.cell("domain", 0), context.profile);
  if (!records) return true;
  let isSound = true;
  let searches = 0;
  const unlisted = new Map(figuresOf(records).byName);
  for (let row = 0; row < table.length; row++) {
    const name = table.cell("name", row);
    const figures = figuresOf(records).byName.get(name);
    const fault = figures
      ? judgeRow(table, row, figures)
      : { message: `no ${records.domain} record has this name` };
    unlisted.delete(name);
    if (!fault) continue;
    isSound &&= "severity" in fault;
    context.report(
      figures
        ? placed(fault, { table, row }, figures, records, !("severity" in fault) && searches++ < MAX_SEARCHES)
        : { ...fault, at: [{ table, row }, { file: records.file.name }] },
    );
  }
  for (const [name, { calls, row }] of table.complete ? unlisted : []) {
    const message = `${quote(name ?? "")} has ${count(calls, "record")}, but no row in the statistics`;
    context.report({ message, at: [records.locate(row), { file: table.file.name }] });
  }
  return isSound && unlisted.size === 0;
}

/** The row of a domain's own statistics that has a minimum or maximum which the domain's row lacks, or else their file. */
function extremeOf(own: Table, domains: Table, row: number): Location {
  const sums = sumsOf(own);
  const name = (["min", "max"] as const).find((extreme) => sums[extreme] !== domains.cell(extreme, row));
  const found = [...Array(own.length).keys()].find((at) => name && own.cell(name, at) === sums[name]);
  return found === undefined ? { file: own.file.name } : own.locate(found);
}

function checkDomains(context: RuleContext, table: Table): boolean {
  const { profile } = context;
  const details = profile.sourceOf(table).standalone
    ? []
    : context.tables("statistic").filter((stats) => !profile.sourceOf(stats).standalone);
  let isSound = true;
  for (let row = 0; row < table.length; row++) {
    const domain = table.cell("domain", row);
    const records = recordsFor(table, domain, profile);
    const candidates = details.filter(
      (stats) => stats.complete && stats.cell("domain", 0) === domain && !stats.column("time_precision"),
    );
    const detail = candidates.find((stats) => records && recordsFor(stats, domain, profile) === records);
    const own = [detail, ...candidates].find((stats) => stats && !repeatsName(stats));
    const differences = own ? differingSums(table, row, sumsOf(own), "the domain's own statistics") : [];
    // Where the two agree and the records do not, the domain's own statistics report it, and more exactly.
    if (
      detail &&
      detail === own &&
      !differences[0] &&
      differingSums(table, row, figuresOf(records!).all, "")[0]
    )
      continue;
    const fault = records
      ? judgeRow(table, row, figuresOf(records).all)
      : differences[0]
        ? { message: differences.join("; ") }
        : undefined;
    if (!fault) continue;
    isSound &&= "severity" in fault;
    context.report(
      records
        ? placed(fault, { table, row }, figuresOf(records).all, records, !("severity" in fault))
        : { ...fault, at: [{ table, row }, extremeOf(own!, table, row)] },
    );
  }
  return checkListing(context, table, details) && isSound;
}

/** The table of domains and the domains' own tables must name the same domains. */
function checkListing(context: RuleContext, table: Table, details: readonly Table[]): boolean {
  const listed = table.column("domain")?.distinct();
  const unlisted = details.find((stats) => stats.column("domain") && !listed?.has(stats.cell("domain", 0)!));
  const source = context.profile.sourceOf(table);
  const detailed = source.tables.filter(({ domain }) => domain === "statistic");
  const isDetailed = (row: number) =>
    detailed.some((stats) => stats.length > 0 && stats.cell("domain", 0) === table.cell("domain", row));
  const bare = [...Array(table.length).keys()]
    .filter((row) => table.cell("calls", row) !== 0)
    .filter((row) => !isDetailed(row) || !isDomain(table.cell("domain", row) ?? ""))
    .map((row) => table.locate(row));
  // A missing file may just not have been passed, but a file without rows is a fault.
  const empty = detailed.find(({ length, complete }) => length === 0 && complete);
  if (unlisted && table.complete) {
    const message = `${unlisted.cell("domain", 0)} has statistics, but no row among the domains`;
    context.report({
      message,
      at: [...(bare.length > 0 ? bare : [{ file: table.file.name }]), unlisted.locate(0)],
    });
  } else if (empty && bare.length > 0) {
    context.report({
      message: "a domain has calls, but its own statistics have no rows",
      at: [{ file: empty.file.name }, ...bare],
    });
  }
  return !unlisted;
}

export const matchRecords = defineRule({
  id: "stats/match-records",
  description:
    "Every figure of the statistics equals the one recomputed from the records, and the percentages make 100.",
  hint: "Statistics that an earlier run left under the same name do this too.",
  undermines: ["kernel-counts", "durations"],
  needs: ["statistic", "domain_statistic"],
  dependsOn: ["cross/same-run"],
  check(context) {
    context.skip("the run has statistics, but not the records that they sum up");
    for (const table of context.tables()) {
      const hasRecords = [...(table.column("domain")?.distinct() ?? [])].some((domain) =>
        recordsFor(table, domain, context.profile),
      );
      if (hasRecords || table.column("percentage")) context.examine(table.length);
      // A wrong total would make every percentage look wrong too.
      if ((table.domain === "statistic" ? checkRows : checkDomains)(context, table) && !repeatsName(table))
        checkPercentages(context, table);
    }
  },
});
