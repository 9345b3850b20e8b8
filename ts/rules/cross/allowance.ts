import type { Cell } from "../../model/column.js";
import type { ColumnName } from "../../model/domains/index.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";

/** Two tables, as an allowance sees them: `ours` is the one whose format it is about. */
export interface Sides {
  ours: Table;
  theirs: Table;
  profile: Profile;
}

/** Whether two unequal cells agree all the same. */
export type CellsAgree = (
  ours: Cell | undefined,
  theirs: Cell | undefined,
  ourRow: number,
  theirRow: number,
) => boolean;

/** A legitimate difference between formats. It is offered each pair of tables both ways round. */
export interface Allowance {
  columns: readonly ColumnName[];
  /** `"ignore"` leaves the column out; undefined means that the allowance is not about these tables. */
  allow(sides: Sides, column: ColumnName): CellsAgree | "ignore" | undefined;
}
