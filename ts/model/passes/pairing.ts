import type { Cell, Column } from "../column.js";
import type { ColumnName } from "../domains/index.js";
import { NO_ROW, RowIndex } from "../row-index.js";
import type { Pass } from "./pass.js";

/** Leads from a dispatch of one pass to the same dispatch in another, or to NO_ROW. */
export interface Pairing {
  of(dispatch: number): number;
  /** The dispatches of the other pass that nothing leads to. */
  readonly unpaired: readonly number[];
}

/** The pairing of two passes that hold the same launches in the same order. */
export const IN_ORDER: Pairing = { of: (dispatch) => dispatch, unpaired: [] };

/** Whether two passes agree, dispatch by dispatch, in those of these columns that both have. */
export function areAlike(a: Pass, b: Pass, names: readonly ColumnName[]): boolean {
  return (
    a.length === b.length &&
    names.every((name) => {
      const [mine, theirs] = [a.column(name), b.column(name)];
      if (!mine || !theirs || mine.isCopyOf(theirs)) return true;
      for (let at = 0; at < a.length; at++) if (mine.get(at) !== theirs.get(at)) return false;
      return true;
    })
  );
}

function rowsFrom(index: RowIndex, first: number): number[] {
  const rows: number[] = [];
  for (let row = first; row !== NO_ROW; row = index.next(row)) rows.push(row);
  return rows;
}

class Matcher {
  readonly partners: Int32Array;
  private readonly isPaired: Uint8Array;
  readonly isTaken: Uint8Array;

  constructor(
    private readonly from: Pass,
    private readonly to: Pass,
  ) {
    this.partners = new Int32Array(from.length).fill(NO_ROW);
    this.isPaired = new Uint8Array(from.length);
    this.isTaken = new Uint8Array(to.length);
  }

  /** Among the dispatches that are left, pairs the nth of a key with the nth. */
  match(names: readonly ColumnName[], counts: "equal" | "any"): void {
    const shared = names.filter((name) => this.from.column(name) && this.to.column(name));
    if (shared.length === 0 || !this.isPaired.includes(0)) return;
    const keyOf = (pass: Pass) => shared.map((name) => pass.column(name) as Column<Cell>);
    const key = keyOf(this.from);
    const [mine, theirs] = [new RowIndex(key, this.isPaired), new RowIndex(keyOf(this.to), this.isTaken)];
    const isSeen = this.isPaired.slice();
    for (let first = 0; first < isSeen.length; first++) {
      if (isSeen[first]) continue;
      const [left, right] = [rowsFrom(mine, first), rowsFrom(theirs, theirs.first(key, first))];
      left.forEach((dispatch, nth) => {
        isSeen[dispatch] = 1;
        if (nth >= right.length || (counts === "equal" && left.length !== right.length)) return;
        this.partners[dispatch] = right[nth]!;
        this.isPaired[dispatch] = this.isTaken[right[nth]!] = 1;
      });
    }
  }
}

/**
 * The nth launch with a key is the nth in the other pass. Where the passes have unequally many, ever weaker
 * signs pair the rest, so that a finding can name the very dispatch that was lost or changed.
 */
export function pair(from: Pass, to: Pass, key: readonly ColumnName[]): Pairing {
  if (areAlike(from, to, key)) return IN_ORDER;
  const matcher = new Matcher(from, to);
  matcher.match(key, "equal");
  // Times are equal only where they were copied.
  if (from.column("start")?.bounds()?.min) matcher.match(["start"], "equal");
  matcher.match(["dispatch_id", "name"], "any");
  matcher.match(["name"], "equal");
  matcher.match(key, "any");
  matcher.match(["dispatch_id"], "any");
  const { partners, isTaken } = matcher;
  return {
    of: (dispatch) => partners[dispatch]!,
    unpaired: [...isTaken.keys()].filter((at) => !isTaken[at]),
  };
}
