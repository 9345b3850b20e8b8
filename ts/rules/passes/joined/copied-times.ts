import type { Lineup } from "../../../model/passes/lineup.js";
import { TIMING_PASS } from "../../../model/passes/names.js";
import type { Pass } from "../../../model/passes/pass.js";
import { NO_ROW } from "../../../model/row-index.js";
import { rowNumbers } from "../../../model/table.js";
import { sumOf } from "../../../support/statistics.js";
import { listFew } from "../../../support/wording.js";
import type { RuleContext } from "../../rule.js";
import { MAX_NAMED_PASSES } from "../shared/differences.js";

const EDGES = ["start", "end"] as const;

/** Older releases run a pass without counters, and copy its times into the other files row by row. */
export function checkCopiedTimes(context: RuleContext, lineup: Lineup): void {
  const timing = lineup.passes.find(({ name }) => name === TIMING_PASS);
  if (!timing) return;
  const sharedEdges = (pass: Pass, row: number, source: number) =>
    source < timing.length ? EDGES.filter((edge) => pass.cell(edge, row) === timing.cell(edge, source)) : [];
  // Whether the copy was made shows only in the times themselves.
  const copies = lineup.passes.filter(
    (pass) => pass !== timing && rowNumbers(pass).some((row) => sharedEdges(pass, row, row).length > 0),
  );
  context.examine(sumOf(copies, ({ length }) => length));
  for (let dispatch = 0; dispatch < lineup.usual.length; dispatch++) {
    const source = lineup.pairingWith(timing).of(dispatch);
    const rowIn = (pass: Pass) => lineup.pairingWith(pass).of(dispatch);
    const isCopy = (pass: Pass) =>
      rowIn(pass) === NO_ROW ||
      [source, rowIn(pass)].some((from) => sharedEdges(pass, rowIn(pass), from).length === 2);
    const odd = source === NO_ROW ? [] : copies.filter((pass) => !isCopy(pass));
    if (!odd[0]) continue;
    const times = (pass: Pass, row: number) =>
      EDGES.map((edge) => pass.cell(edge, row) ?? "none").join(" to ");
    const names = listFew(
      odd.map(({ name }) => name),
      MAX_NAMED_PASSES,
    );
    context.report({
      message: `it runs from ${times(odd[0], rowIn(odd[0]))} in ${names}, but those times were copied from ${timing.name}, which has ${times(timing, source)}`,
      at: [odd[0].subject(rowIn(odd[0])), timing.subject(source)],
      undermines: ["durations"],
    });
  }
}
