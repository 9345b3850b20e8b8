import { traitsOf } from "../../../model/format.js";
import type { Lineup } from "../../../model/passes/lineup.js";
import { indexOf, NO_ROW } from "../../../model/row-index.js";
import { showCell } from "../../../support/wording.js";
import type { RuleContext } from "../../rule.js";
import { placeOfGap } from "../shared/differences.js";

/** An analysis may demangle a name and leave out its namespaces and arguments, but it adds no word. */
function mayStandFor(listed: string, name: string): boolean {
  const words = listed.replace(/^void |[(<].*/gs, "").match(/\w+/g) ?? [];
  return words.every((word) => name.includes(word));
}

/** `pmc_dispatch_info.csv` lists some dispatches of the joined file, as they were when it was last analysed. */
export function checkDispatchList(context: RuleContext, { joined: [joined] }: Lineup): void {
  const [listing] = context.tables("kernel_dispatch");
  const [ids, listedIds] = [joined?.column("dispatch_id"), listing?.column("dispatch_id")];
  // An analysis of the long form numbers dispatches and GPUs anew.
  if (!joined?.table.complete || !listing || !ids || !listedIds || traitsOf(joined.table.file).splitsPasses)
    return;
  const index = indexOf(ids);
  const isListed = new Uint8Array(joined.length);
  context.scan(listing, (row) => {
    const fits = (dispatch: number) =>
      joined.cell("agent", dispatch) === listing.cell("agent", row) &&
      mayStandFor(listing.cell("name", row) ?? "", joined.cell("name", dispatch) ?? "");
    const first = index.first([listedIds], row);
    for (let dispatch = first; dispatch !== NO_ROW; dispatch = index.next(dispatch)) {
      if (isListed[dispatch] || !fits(dispatch)) continue;
      isListed[dispatch] = 1;
      return undefined;
    }
    const listed = { table: listing, row };
    // The list may be older than the joined file.
    const severity = "warning";
    if (first === NO_ROW)
      return { message: "the joined file lacks it", at: [listed, placeOfGap(joined, row)], severity };
    if (fits(first))
      return {
        message: "it is listed more often than the joined file has it",
        at: [listed, joined.subject(first)],
        severity,
      };
    const found = `${showCell(joined.cell("name", first))} on GPU ${joined.cell("agent", first)}`;
    const message = `it is listed on GPU ${listing.cell("agent", row)}, but the joined file has ${found}`;
    return { message, at: [listed, joined.subject(first)], severity };
  });
}
