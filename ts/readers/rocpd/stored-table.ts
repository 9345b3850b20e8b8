import { asInt } from "../json/values.js";
import { type Cell, KnownText } from "./pages/cell.js";
import type { Cursor } from "./pages/cursor.js";
import { type DeclaredColumn, ROWID, type SqlValue } from "./pages/declaration.js";
import type { RowVisitor } from "./pages/survey.js";
import type { SqlTable } from "./pages/tables.js";

/** The rows of a table that belong to one process, in order or by their `id`. */
export class StoredTable {
  private readonly columns: Map<string, DeclaredColumn>;
  private readonly owner: { column: DeclaredColumn; guid: KnownText } | undefined;
  private readonly idIsRowid: boolean;
  private finder: Cursor | undefined;
  /** By id, for a table that was copied without its primary key. */
  private bookmarks: Map<SqlValue, number> | undefined;

  /** With a `guid`, the rows of other processes are left out. */
  constructor(
    private readonly table: SqlTable,
    guid: string | undefined,
  ) {
    this.columns = new Map(table.declaration.columns.map((column) => [column.name, column]));
    const column = this.column("guid");
    this.owner = column && guid !== undefined ? { column, guid: new KnownText(guid) } : undefined;
    this.idIsRowid = this.column("id")?.field === ROWID;
  }

  column(name: string): DeclaredColumn | undefined {
    return this.columns.get(name);
  }

  cursor(): Cursor {
    return this.table.cursor();
  }

  /** Moves a cursor to the next row. False at the end. */
  advance(cursor: Cursor): boolean {
    while (cursor.next()) if (this.owns(cursor.cell)) return true;
    return false;
  }

  forEachRow(visit: RowVisitor): void {
    this.table.forEachRow(this.owner ? (row) => this.owns(row) && visit(row) : visit);
  }

  /** Ids that need not be looked for: all of them if they count up without a gap, as most do, or else none. */
  certainIds(): { first: number; last: number } {
    const { stretches, rows } = this.table.tree;
    const [first, last] = [asInt(stretches[0]?.first), asInt(stretches.at(-1)?.last)];
    const areSafe = typeof first === "number" && typeof last === "number";
    return areSafe && this.idIsRowid && !this.owner && last - first + 1 === rows
      ? { first, last }
      : { first: 1, last: 0 };
  }

  /** The row with this id, until the next call. */
  find(id: SqlValue): Cell | undefined {
    this.finder ??= this.cursor();
    const { finder } = this;
    if (this.idIsRowid) {
      const rowid = asInt(id);
      return rowid !== undefined && finder.seek(rowid) && this.owns(finder.cell) ? finder.cell : undefined;
    }
    this.bookmarks ??= this.bookmarkAll();
    const bookmark = id === null ? undefined : this.bookmarks.get(id);
    if (bookmark === undefined) return undefined;
    finder.returnTo(bookmark);
    return finder.cell;
  }

  private bookmarkAll(): Map<SqlValue, number> {
    const bookmarks = new Map<SqlValue, number>();
    const column = this.column("id")!;
    for (const cursor = this.cursor(); this.advance(cursor); ) {
      const id = cursor.cell.value(column);
      if (!bookmarks.has(id)) bookmarks.set(id, cursor.bookmark);
    }
    return bookmarks;
  }

  private owns(row: Cell): boolean {
    return !this.owner || row.holds(this.owner.column, this.owner.guid);
  }
}
