import type { Domain } from "../../model/domains/index.js";
import { type Cells, TableBuilder } from "../../model/table-builder.js";

/** A table whose rows lie at any JSON pointer. */
export class PathTable {
  private readonly steps: string[] = [];
  private readonly above: number[] = [];
  readonly builder: TableBuilder;

  constructor(domain: Domain) {
    this.builder = new TableBuilder(domain, { by: "path", steps: this.steps, above: this.above });
  }

  /** Returns the new row. */
  add(cells: Cells, step: string, above = -1): number {
    this.steps.push(step);
    this.builder.addRow(cells, 0);
    return this.above.push(above) - 1;
  }
}
