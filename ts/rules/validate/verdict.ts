import type { Row } from "../../model/table.js";
import type { Violation } from "../rule.js";

/** What was measured of a trace for one expectation. If that does not hold, it is a violation. */
export interface Verdict extends Violation {
  holds?: boolean;
  key?: { name: string; expected: number; found: Row[] };
  counter?: { name: string; sum?: number | undefined; tracks?: number };
}

/** SQL's `LIKE '%pattern%'`. */
export function isLike(pattern: string, text: string): boolean {
  let from = 0;
  return pattern.split("%").every((part) => {
    const search = new RegExp(part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("_", "."), "gis");
    search.lastIndex = from;
    const isFound = search.test(text);
    from = search.lastIndex;
    return isFound;
  });
}
