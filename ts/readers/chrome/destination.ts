import type { ColumnWriter } from "../../model/column-writer.js";
import type { ColumnName } from "../../model/domains/index.js";
import type { TableBuilder } from "../../model/table-builder.js";
import type { Field } from "./fields.js";

/** Which integer field of an event goes to which column. A later field of one column overrides an earlier one. */
export type Integers = readonly (readonly [ColumnName, Field])[];

/** The table for one sort of event. Its writers are looked up once, as a trace has millions of events. */
export class Destination {
  readonly name: ColumnWriter;
  private readonly integers: { field: Field; writer: ColumnWriter }[];

  constructor(
    readonly builder: TableBuilder,
    integers: Integers,
    nameColumn: ColumnName = "name",
  ) {
    this.name = builder.writer(nameColumn);
    this.integers = integers.map(([column, field]) => ({ field, writer: builder.writer(column) }));
  }

  /** Adds the integers of the event last scanned to the cells that are set, and keeps them as a row. */
  endRow(index: number): void {
    for (const { field, writer } of this.integers) field.writeInt(writer);
    this.builder.endRow(index);
  }
}
