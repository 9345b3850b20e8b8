import type { Cell, Column } from "../../model/column.js";
import type { Domain } from "../../model/domains/index.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";

export type Selectable = Domain | "run" | "file";

/** The records that a field is opened on. The domains `run` and `file` have no table. */
export interface Records {
  readonly profile: Profile;
  readonly domain: Selectable;
  readonly table?: Table | undefined;
  readonly length: number;
  /** The later passes of a replayed kernel are left out, and their counters are those of its first record. */
  readonly joinsPasses?: boolean;
  column(name: string): Column<Cell> | undefined;
  /** Another table of the same run. */
  beside(table: Table): Records;
}

/** A column as formulas know it: stored, worked out, or taken from a linked record. */
export interface Field {
  readonly type: "number" | "text";
  /** It draws on other tables than the record's own. */
  readonly isJoined?: boolean;
  /** Undefined if the file does not record it. */
  open(records: Records): Column<Cell> | undefined;
}
