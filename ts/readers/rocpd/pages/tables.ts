import { quote } from "../../../support/wording.js";
import { DamagedFile } from "../../reader.js";
import { Cursor } from "./cursor.js";
import { bareStatement, type Declaration, parseTable } from "./declaration.js";
import type { PageFile } from "./page-file.js";
import { type RowVisitor, Survey, type Tree } from "./survey.js";

const SCHEMA = "sqlite_schema";
const SCHEMA_SQL = `CREATE TABLE ${SCHEMA} (type TEXT, name TEXT, tbl_name TEXT, rootpage INT, sql TEXT)`;
const INDEX: Declaration = { columns: [], hasRowids: false };

/** An ordinary table. It is surveyed when its rows are first asked for, so a cursor meets no damage. */
export class SqlTable {
  private surveyed: Tree | undefined;

  constructor(
    private readonly survey: Survey,
    private readonly entry: Entry,
    readonly declaration: Declaration,
  ) {}

  get tree(): Tree {
    return this.surveyed ?? this.walk();
  }

  /** It stands before the first row. */
  cursor(): Cursor {
    return new Cursor(this.survey.file, this.tree);
  }

  /** As the first use of a table, this takes no pass of its own. The rows may come in any order. */
  forEachRow(visit: RowVisitor): void {
    if (this.surveyed) for (const cursor = this.cursor(); cursor.next(); ) visit(cursor.cell);
    else this.walk(visit);
  }

  private walk(visit?: RowVisitor): Tree {
    this.surveyed = this.survey.walk(this.entry.name, this.entry.root, this.declaration, visit);
    return this.surveyed;
  }
}

interface Entry {
  type: string;
  name: string;
  table: string;
  root: number;
  /** An index that a constraint implies has none. */
  sql: string | undefined;
  row: number;
}

function readSchema(survey: Survey): Entry[] {
  const tree = survey.walk(SCHEMA, 1, parseTable(SCHEMA_SQL, SCHEMA)!);
  const entries: Entry[] = [];
  for (const cursor = new Cursor(survey.file, tree); cursor.next(); ) {
    const [type, name, table, root, sql] = tree.columns.map((column) =>
      cursor.cell.value(column)?.toString(),
    );
    const row = entries.length + 1;
    entries.push({ type: `${type}`, name: `${name}`, table: `${table}`, root: Number(root ?? 0), sql, row });
  }
  return entries;
}

function damage({ name, row }: Entry, fault: string): DamagedFile {
  return new DamagedFile(`malformed database: ${quote(name)} ${fault}`, { table: SCHEMA, row });
}

/**
 * Gives `use` the tables of a database, in the order of their creation. Views and virtual tables have no rows
 * of their own. Throws `DamagedFile` unless every page and row is intact, whether `use` has read it or not.
 */
export function withTables<T>(file: PageFile, use: (tables: ReadonlyMap<string, SqlTable>) => T): T {
  const survey = new Survey(file);
  const tables = new Map<string, SqlTable>();
  const indexes: { entry: Entry; isPartial: boolean }[] = [];
  for (const entry of readSchema(survey)) {
    const { type, name, table, root, sql } = entry;
    const bare = sql === undefined ? "CREATE INDEX" : (bareStatement(sql) ?? "");
    const kind = /^CREATE\s+(?:UNIQUE\s+|VIRTUAL\s+)?(\w+)/i.exec(bare)?.[1]?.toLowerCase();
    if (kind !== type || !Number.isInteger(root)) throw damage(entry, "has a broken definition");
    if (type === "index") indexes.push({ entry, isPartial: /\bWHERE\b/i.test(bare) });
    if (type === "index" || root === 0) continue;
    const declaration = table === name && !tables.has(name) ? parseTable(sql!, name) : undefined;
    if (!declaration) throw damage(entry, "has a broken definition");
    tables.set(name, new SqlTable(survey, entry, declaration));
  }
  const result = use(tables);
  const rowsByTable = new Map(Array.from(tables, ([name, { tree }]) => [name.toLowerCase(), tree.rows]));
  for (const { entry, isPartial } of indexes) {
    const { rows } = survey.walk(entry.name, entry.root, INDEX);
    const expected = rowsByTable.get(entry.table.toLowerCase());
    if (expected === undefined) throw damage(entry, "is an index of no table");
    if (rows !== expected && !isPartial)
      throw damage(entry, `indexes ${rows} rows, but its table has ${expected}`);
  }
  survey.finish();
  return result;
}
