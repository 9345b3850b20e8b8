import type { Summary } from "../summary.js";

export type Tone = "failed" | "warned" | "passed";

export interface SheetRow {
  /** Words and figures of our own. An empty cell has no value. */
  cells: string[];
  /** What the row is about, as the profile names it. */
  name: string;
  detail?: string;
  tone?: Tone | undefined;
}

export interface SheetTable {
  title: string;
  columns: string[];
  /** The heading of the rows' names. */
  subject: string;
  rows: SheetRow[];
  /** How many rows are shown where there is little room. */
  shown: number;
}

/** A summary or a comparison as people read it, whatever it is then written as. */
export interface Sheet {
  headline: string;
  ok?: boolean;
  facts: [label: string, text: string][];
  tables: SheetTable[];
}

/** The first rows of a table, without the columns that none of them fills, and a word on the rest. */
export function excerpt(table: SheetTable, most: number): SheetTable & { more: string } {
  const rows = table.rows.slice(0, most);
  const isUsed = (_: string, column: number) => rows.some(({ cells }) => cells[column]);
  const left = table.rows.length - rows.length;
  return {
    ...table,
    columns: table.columns.filter(isUsed),
    rows: rows.map((row) => ({ ...row, cells: row.cells.filter(isUsed) })),
    more: left > 0 ? `and ${left} more` : "",
  };
}

const SOURCES = {
  trace: "",
  "counter-collection": "timed while collecting counters",
  statistics: "statistics only",
};

/** "the mean of 3 executions of 8 processes added up" */
export function describeBasis({
  executions,
  processes,
  timesFrom,
}: Pick<Summary, "executions" | "processes" | "timesFrom">): string {
  const runs = executions > 1 ? `the mean of ${executions} executions` : "1 execution";
  const ranks = processes > 1 ? ` of ${processes} processes added up` : "";
  return [runs + ranks, timesFrom ? SOURCES[timesFrom] : "no kernel times"].filter(Boolean).join(", ");
}

const WORDS = ["Verdict", "Counter", "Grid / workgroup"];

/** Whether the cells under a heading line up on the right. */
export const isFigure = (heading: string | undefined) => heading !== undefined && !WORDS.includes(heading);
