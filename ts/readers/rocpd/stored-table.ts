import { asInt } from "../json/values.js";
import type { SqlValue } from "./pages/cell.js";
import { Cursor, KnownText } from "./pages/cursor.js";
import { type DeclaredColumn, ROWID } from "./pages/declaration.js";
import type { PageFile } from "./pages/page-file.js";
import type { Tree } from "./pages/survey.js";

/** The rows of a table that belong to one process, in order or by their `id`. */
export class StoredTable {
  private readonly columns: Map<string, DeclaredColumn>;
  private readonly owner: { column: DeclaredColumn; guid: KnownText } | undefined;
  private readonly idIsRowid: boolean;
  /** The ids from the first to the last, if it is known that none between them is missing. */
  private readonly unbroken = { first: Number.NaN, last: Number.NaN };
  private finder: Cursor | undefined;
  /** By id, for a table that was copied without its primary key. */
  private bookmarks: Map<SqlValue, number> | undefined;

  /** With a `guid`, the rows of other processes are left out. */
  constructor(
    private readonly file: PageFile,
    private readonly tree: Tree,
    guid: string | undefined,
  ) {
    this.columns = new Map(tree.columns.map((column) => [column.name, column]));
    const column = this.column("guid");
    this.owner = column && guid !== undefined ? { column, guid: new KnownText(guid) } : undefined;
    this.idIsRowid = this.column("id")?.field === ROWID;
    const [first, last] = [tree.stretches[0]?.first, tree.stretches.at(-1)?.last];
    if (
      this.idIsRowid &&
      !this.owner &&
      typeof first === "number" &&
      typeof last === "number" &&
      last - first + 1 === tree.rows
    )
      this.unbroken = { first, last };
  }

  column(name: string): DeclaredColumn | undefined {
    return this.columns.get(name);
  }

  /** It stands before the first row. */
  cursor(): Cursor {
    return new Cursor(this.file, this.tree);
  }

  /** Moves a cursor to the next row. False at the end. */
  advance(cursor: Cursor): boolean {
    while (cursor.next()) if (this.owns(cursor)) return true;
    return false;
  }

  has(id: SqlValue): boolean {
    const { first, last } = this.unbroken;
    return (typeof id === "number" && id >= first && id <= last && id % 1 === 0) || !!this.find(id);
  }

  /** A cursor on the row with this id, which stays there until the next call. */
  find(id: SqlValue): Cursor | undefined {
    this.finder ??= this.cursor();
    const { finder } = this;
    if (this.idIsRowid) {
      const rowid = asInt(id);
      return rowid !== undefined && finder.seek(rowid) && this.owns(finder) ? finder : undefined;
    }
    this.bookmarks ??= this.bookmarkAll();
    const bookmark = id === null ? undefined : this.bookmarks.get(id);
    if (bookmark === undefined) return undefined;
    finder.returnTo(bookmark);
    return finder;
  }

  private bookmarkAll(): Map<SqlValue, number> {
    const bookmarks = new Map<SqlValue, number>();
    const column = this.column("id")!;
    for (const cursor = this.cursor(); this.advance(cursor); ) {
      const id = cursor.value(column);
      if (!bookmarks.has(id)) bookmarks.set(id, cursor.bookmark);
    }
    return bookmarks;
  }

  private owns(cursor: Cursor): boolean {
    return !this.owner || cursor.holds(this.owner.column, this.owner.guid);
  }
}
