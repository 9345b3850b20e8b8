import type { ColumnName } from "../../../model/domains/index.js";
import { LAUNCH_COLUMNS, type Lineup } from "../../../model/passes/lineup.js";
import type { MergedProfile } from "../../../model/passes/merged-profile.js";
import type { Pass } from "../../../model/passes/pass.js";
import { NO_ROW } from "../../../model/row-index.js";
import { list, listFew, showCell } from "../../../support/wording.js";
import type { RuleContext, Violation } from "../../rule.js";
import { nameOf, passesOf } from "./context.js";

const UNKNOWN_PROCESSES =
  "a pass has several processes, and neither their names nor their GPUs show which is which in another pass; name them by rank, as with -o %rank%";

export const MAX_NAMED_PASSES = 3;

export function othersOf({ passes, usual }: Lineup): Pass[] {
  return passes.filter((pass) => pass !== usual);
}

/** A filter on kernels or dispatches may not reach a pass that has no counters. */
export function escapesFilter(pass: Pass, profile: MergedProfile): boolean {
  return pass.counters.size === 0 && profile.tables("setting").length > 0;
}

/** The lineups that have something to compare. Their dispatches count as examined. */
export function comparedLineups(context: RuleContext): Lineup[] {
  const { passes, lineups } = passesOf(context);
  context.skip(passes.lineups ? "there are no two passes with counters" : UNKNOWN_PROCESSES);
  const compared = lineups.filter((lineup) => lineup.passes.length + lineup.absentFrom.length > 1);
  for (const lineup of compared) for (const { length } of lineup.passes) context.examine(length);
  return compared;
}

/** The dispatches in which a pass differs from the usual one in any of these columns. */
export function* cellDifferences(
  lineup: Lineup,
  pass: Pass,
  names: readonly ColumnName[],
): Iterable<Violation> {
  const { usual } = lineup;
  const { of } = lineup.pairingWith(pass);
  const isInOrder = lineup.isInOrder(pass);
  const columns = names.flatMap((name) => {
    const [expected, found] = [usual.column(name), pass.column(name)];
    return expected && found && !(isInOrder && found.isCopyOf(expected)) ? { name, expected, found } : [];
  });
  for (let dispatch = 0; dispatch < usual.length && columns.length > 0; dispatch++) {
    const own = of(dispatch);
    const differing =
      own === NO_ROW
        ? []
        : columns.filter(({ expected, found }) => found.get(own) !== expected.get(dispatch));
    // What else differs between two kernels is of no interest.
    if (!differing[0] || (!names.includes("name") && pass.cell("name", own) !== usual.cell("name", dispatch)))
      continue;
    const cells = (side: "found" | "expected", row: number) =>
      list(differing.map((column) => `${column.name} ${showCell(column[side].get(row))}`));
    yield {
      message: `it has ${cells("found", own)} in ${nameOf(pass)}, but ${cells("expected", dispatch)} in ${nameOf(usual)}`,
      at: [pass.subject(own), usual.subject(dispatch)],
    };
  }
}

/** The dispatches that are not in every pass, or are of another kernel there. */
export function* dispatchDifferences(lineup: Lineup, profile: MergedProfile): Iterable<Violation> {
  const { usual, absentFrom } = lineup;
  if (absentFrom.length > 0) {
    const message = `${listFew(absentFrom, MAX_NAMED_PASSES)} ${absentFrom[1] ? "lack" : "lacks"} this process of ${usual.name}`;
    yield { message, at: { file: usual.table.file.name } };
  }
  for (const pass of othersOf(lineup).filter((other) => !lineup.isInOrder(other))) {
    const { of, unpaired } = lineup.pairingWith(pass);
    const onlyIn = (having: Pass, dispatch: number, lacking: Pass): Violation => ({
      message: `it is in ${nameOf(having)}, which has ${having.length} dispatches, but not in ${nameOf(lacking)}, which has ${lacking.length}`,
      at: [having.subject(dispatch), placeOfGap(lacking, dispatch)],
    });
    for (let dispatch = 0; dispatch < usual.length; dispatch++)
      if (of(dispatch) === NO_ROW) yield onlyIn(usual, dispatch, pass);
    if (!escapesFilter(pass, profile)) for (const dispatch of unpaired) yield onlyIn(pass, dispatch, usual);
    yield* cellDifferences(lineup, pass, ["name"]);
  }
}

/** Where a dispatch would stand in a pass that lacks it. */
export function placeOfGap(pass: Pass, dispatch: number) {
  const { table, row } = pass.subject(Math.min(dispatch, pass.length - 1));
  return table.locate(row);
}

export function* launchDifferences(lineup: Lineup): Iterable<Violation> {
  for (const pass of othersOf(lineup)) {
    // Formats differ in what they count as a kernel's LDS and registers.
    const isSameFormat = pass.table.file.format === lineup.usual.table.file.format;
    const names = LAUNCH_COLUMNS.filter((name) => isSameFormat || /^(grid|workgroup)_/.test(name));
    yield* cellDifferences(lineup, pass, names);
  }
}

/** The first reason why the counters of the passes do not belong in one table. */
export function obstacleTo(profile: MergedProfile): Violation | undefined {
  if (!profile.passes.lineups) return { message: UNKNOWN_PROCESSES, at: { file: profile.name } };
  for (const lineup of profile.lineups) {
    for (const difference of dispatchDifferences(lineup, profile)) return difference;
    for (const difference of launchDifferences(lineup)) return difference;
  }
  return undefined;
}
