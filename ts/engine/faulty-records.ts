import type { Row, Table } from "../model/table.js";
import type { ViolationListener } from "./outcome.js";

/** The records that one check found wrong: all of them, where a report keeps only the first few findings. */
export class FaultyRecords {
  private readonly marks = new Map<Table, Uint8Array>();

  /** An error about the order of events, or a failed expectation, leaves a record's own figures usable. */
  readonly note: ViolationListener = ({ severity, undermines, rows }) => {
    const [first, ...others] = rows;
    if (!first || severity !== "error" || undermines.every((aspect) => aspect === "order")) return;
    // The other rows are there for comparison, unless they are the same record in another format.
    const isVersion = ({ table }: Row) => table !== first.table && table.domain === first.table.domain;
    for (const { table, row } of [first, ...others.filter(isVersion)]) {
      if (!this.marks.has(table)) this.marks.set(table, new Uint8Array(table.length));
      this.marks.get(table)![row] = 1;
    }
  };

  /** 1 for each wrong row; undefined if the table has none. */
  of(table: Table): Uint8Array | undefined {
    return this.marks.get(table);
  }
}
