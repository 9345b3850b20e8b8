import { AGENT_ROLES } from "../../model/agent-label.js";
import { type Cell, type Column, computedColumn } from "../../model/column.js";
import { type ColumnName, columnsOf } from "../../model/domains/index.js";
import type { Profile } from "../../model/profile.js";
import type { Aspect } from "../../model/report.js";
import type { Table } from "../../model/table.js";
import { showCell } from "../../support/wording.js";
import { NOT_COMPARED } from "./agreement.js";
import type { CellsAgree } from "./allowance.js";
import { ALLOWANCES } from "./allowances.js";

interface ComparedColumn {
  label: string;
  a: Column<Cell>;
  b: Column<Cell>;
  tolerances: CellsAgree[];
  /** The two are equal row by row. */
  isCopy: boolean;
}

/** Perfetto repeats a slice's times in annotations, which the tables keep only where they differ from it. */
const ANNOTATED = { annotated_start: "start", annotated_end: "end", annotated_duration: "duration" } as const;

const MAX_EXPLAINED = 4;

/** An agent that does not resolve is compared as it is spelt. */
function cellsOf(table: Table, name: ColumnName): Column<Cell> | undefined {
  const column = table.column(name);
  // Readers drop the times of 0 that --spm gives its kernels.
  if (!column && table.domain === "kernel_dispatch" && table.complete && (name === "start" || name === "end"))
    return computedColumn(table.length, () => 0);
  const role = AGENT_ROLES.find(({ id }) => id === name);
  const labels = role && table.column(role.label);
  if (!labels || !column?.hasGaps()) return column;
  return computedColumn(table.length, (row) => column.get(row) ?? labels.get(row));
}

function compareColumn(a: Table, b: Table, name: ColumnName, profile: Profile): ComparedColumn[] {
  const [cellsA, cellsB] = [cellsOf(a, name), cellsOf(b, name)];
  if (!cellsA || !cellsB) return [];
  // A cell that could not be read has been reported as such.
  const tolerances: CellsAgree[] = [
    (x, y) => (x === undefined && !a.complete) || (y === undefined && !b.complete),
  ];
  for (const allowance of ALLOWANCES.filter(({ columns }) => columns.includes(name))) {
    const forward = allowance.allow({ ours: a, theirs: b, profile }, name);
    const backward = allowance.allow({ ours: b, theirs: a, profile }, name);
    if (forward === "ignore" || backward === "ignore") return [];
    if (forward) tolerances.push(forward);
    if (backward) tolerances.push((x, y, rowA, rowB) => backward(y, x, rowB, rowA));
  }
  return [{ label: name, a: cellsA, b: cellsB, tolerances, isCopy: cellsA.isCopyOf(cellsB) }];
}

function compareAnnotation(a: Table, b: Table, name: keyof typeof ANNOTATED): ComparedColumn[] {
  const [times, annotated] = [a.column(ANNOTATED[name]), b.column(name)];
  if (!times || !annotated) return [];
  return [
    {
      label: `the annotated ${ANNOTATED[name]}`,
      a: times,
      b: annotated,
      tolerances: [(_, y) => y === undefined],
      isCopy: false,
    },
  ];
}

/** Compares rows of two tables in every column that both have, but for what their formats may differ in. */
export class CellComparison {
  private readonly columns: ComparedColumn[];
  /** Those that rows of equal number can differ in. */
  private readonly mayDiffer: ComparedColumn[];

  constructor(
    readonly a: Table,
    readonly b: Table,
    profile: Profile,
  ) {
    this.columns = columnsOf(b.domain).flatMap((name) => {
      if (name in ANNOTATED) return compareAnnotation(a, b, name as keyof typeof ANNOTATED);
      return NOT_COMPARED.includes(name) || !cellsOf(b, name) ? [] : compareColumn(a, b, name, profile);
    });
    this.mayDiffer = this.columns.filter(({ isCopy }) => !isCopy);
  }

  /** The tables agree row by row, as their storage alone shows. */
  get areCopies(): boolean {
    return this.a.length === this.b.length && this.mayDiffer.length === 0;
  }

  agrees(rowA: number, rowB: number): boolean {
    const columns = rowA === rowB ? this.mayDiffer : this.columns;
    for (let index = 0; index < columns.length; index++)
      if (differs(columns[index]!, rowA, rowB)) return false;
    return true;
  }

  agreesButFor(rowA: number, rowB: number, ...names: readonly string[]): boolean {
    return this.columns.every((column) => names.includes(column.label) || !differs(column, rowA, rowB));
  }

  /** Which file is right is not known, so neither version of a differing cell can be used. */
  undermined(rowA: number, rowB: number): Aspect[] {
    const differing = this.columns.filter((column) => differs(column, rowA, rowB));
    return differing.flatMap(({ label }): Aspect[] => {
      if (label === "value") return ["counters"];
      if (/(start|end|duration)$/.test(label)) return ["durations", "order"];
      return this.a.domain === "kernel_dispatch" && /name|_id$/.test(label) ? ["kernel-counts"] : [];
    });
  }

  /** `end is 3 in JSON, 4 in CSV`. */
  explain(rowA: number, rowB: number, nameA: string, nameB: string): string {
    const differing = this.columns.filter((column) => differs(column, rowA, rowB));
    const told = differing
      .slice(0, MAX_EXPLAINED)
      .map(
        ({ label, a, b }) =>
          `${label} is ${showCell(a.get(rowA))} in ${nameA}, ${showCell(b.get(rowB))} in ${nameB}`,
      );
    return [
      ...told,
      ...(differing.length > MAX_EXPLAINED ? [`and ${differing.length - MAX_EXPLAINED} more`] : []),
    ].join("; ");
  }
}

function differs({ a, b, tolerances }: ComparedColumn, rowA: number, rowB: number): boolean {
  const cellA = a.get(rowA);
  const cellB = b.get(rowB);
  return cellA !== cellB && !isTolerated(tolerances, cellA, cellB, rowA, rowB);
}

function isTolerated(tolerances: readonly CellsAgree[], ...cells: Parameters<CellsAgree>): boolean {
  return tolerances.some((agree) => agree(...cells));
}
