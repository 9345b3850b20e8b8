import { computedColumn } from "../../model/column.js";
import { NO_ROW } from "../../model/row-index.js";
import type { Field } from "./field.js";
import { callLink, enclosingCall, type Join } from "./links.js";
import { rangesAround } from "./ranges.js";

/** Bounds the walk through a file whose ancestors form a circle. */
const MAX_CALL_DEPTH = 64;

/** The calls that led to a record, the outermost first: `hipMemcpyAsync > hsa_amd_memory_async_copy`. */
export const callPathField: Field = {
  type: "text",
  isJoined: true,
  open(records) {
    const first = callLink(records.domain).joins(records);
    // CSV files give no call its ancestor, so the ranges around it are found by time.
    const hasAncestors = first.some(({ target }) => target.column("ancestor_id"));
    const ranges = hasAncestors ? undefined : rangesAround(records);
    if (first.length === 0 && !ranges) return undefined;
    const outwards = new Map(
      first.map(({ target }) => [target, enclosingCall.joins(records.beside(target))]),
    );
    function pathOf(joins: readonly Join[], row: number, depth: number): string | undefined {
      for (const { target, rowOf } of depth < MAX_CALL_DEPTH ? joins : []) {
        const found = rowOf(row);
        if (found === NO_ROW) continue;
        const outer = pathOf(outwards.get(target) ?? [], found, depth + 1);
        return `${outer ? `${outer} > ` : ""}${target.cell("name", found)}`;
      }
      return undefined;
    }
    return computedColumn(records.length, (row) => {
      const [around = [], calls] = [ranges?.[row], pathOf(first, row, 0)];
      return (
        [...around, ...(calls === undefined || calls === around.at(-1) ? [] : [calls])].join(" > ") ||
        undefined
      );
    });
  },
};
