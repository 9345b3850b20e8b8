import { quote } from "../../../support/wording.js";
import { DamagedFile } from "../../reader.js";
import { Cursor } from "./cursor.js";
import { bareStatement, type Declaration, parseTable } from "./declaration.js";
import type { PageFile } from "./page-file.js";
import { Survey, type Tree } from "./survey.js";

const SCHEMA = "sqlite_schema";
const SCHEMA_SQL = `CREATE TABLE ${SCHEMA} (type TEXT, name TEXT, tbl_name TEXT, rootpage INT, sql TEXT)`;
const INDEX: Declaration = { columns: [], hasRowids: false };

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
    const [type, name, table, root, sql] = tree.columns.map((column) => cursor.value(column)?.toString());
    const row = entries.length + 1;
    entries.push({ type: `${type}`, name: `${name}`, table: `${table}`, root: Number(root), sql, row });
  }
  return entries;
}

function damage({ name, row }: Entry, fault: string): DamagedFile {
  return new DamagedFile(`malformed database: ${quote(name)} ${fault}`, { table: SCHEMA, row });
}

/**
 * The tables of a database, in the order of their creation. Views and virtual tables have no rows of their own.
 * Every page and row is checked first, so a cursor meets no damage. Throws `DamagedFile`.
 */
export function readTables(file: PageFile): Map<string, Tree> {
  const survey = new Survey(file);
  const tables = new Map<string, Tree>();
  const rowsByTable = new Map<string, number>();
  for (const entry of readSchema(survey)) {
    const { type, name, table, root, sql } = entry;
    const bare = sql === undefined ? "CREATE INDEX" : bareStatement(sql);
    const kind = /^CREATE\s+(?:UNIQUE\s+|VIRTUAL\s+)?(\w+)/i.exec(bare ?? "")?.[1]?.toLowerCase();
    if (kind !== type || !Number.isInteger(root)) throw damage(entry, "has a broken definition");
    if (root === 0) continue;
    if (type === "index") {
      const { rows } = survey.walk(name, root, INDEX);
      const expected = rowsByTable.get(table.toLowerCase());
      if (expected === undefined) throw damage(entry, "is an index of no table");
      if (rows !== expected && !/\bWHERE\b/i.test(bare!))
        throw damage(entry, `indexes ${rows} rows, but its table has ${expected}`);
    } else {
      const declaration = table === name && !tables.has(name) ? parseTable(sql!, name) : undefined;
      if (!declaration) throw damage(entry, "has a broken definition");
      tables.set(name, survey.walk(name, root, declaration));
      rowsByTable.set(name.toLowerCase(), tables.get(name)!.rows);
    }
  }
  survey.finish();
  return tables;
}
