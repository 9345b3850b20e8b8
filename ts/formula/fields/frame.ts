import type { Cell, Column } from "../../model/column.js";
import type { Location } from "../../model/location.js";
import type { Profile } from "../../model/profile.js";
import type { Row, Table } from "../../model/table.js";
import type { Formula, Reader } from "../formula.js";
import type { Records, Selectable } from "./field.js";
import { fieldOf } from "./fields.js";

const MISSING: Reader = () => undefined;

/** Records with their fields, each opened once, and the formulas that read them. */
export class Frame implements Records {
  readonly length: number;
  private readonly columns = new Map<string, Column<Cell> | undefined>();
  private readonly readers = new Map<Formula, Reader>();

  constructor(
    readonly profile: Profile,
    readonly domain: Selectable,
    readonly table?: Table,
    readonly joinsPasses = false,
  ) {
    this.length = table?.length ?? (domain === "file" ? profile.files.length : 1);
  }

  column(name: string): Column<Cell> | undefined {
    if (!this.columns.has(name)) this.columns.set(name, fieldOf(this.domain, name)?.open(this));
    return this.columns.get(name);
  }

  beside(table: Table): Frame {
    return new Frame(this.profile, table.domain, table, this.joinsPasses);
  }

  /** Bindings are kept here and not in the formula, which outlives the run. */
  reader(formula: Formula): Reader {
    let reader = this.readers.get(formula);
    if (!reader) {
      reader = formula.bind(({ text }) => {
        const column = this.column(text);
        return column ? (row) => column.get(row) : MISSING;
      });
      this.readers.set(formula, reader);
    }
    return reader;
  }

  locate(row: number): Location {
    return this.table?.locate(row) ?? { file: this.profile.files[row]?.name ?? this.profile.name };
  }

  subject(row: number): Row | Location {
    return this.table ? { table: this.table, row } : this.locate(row);
  }
}
