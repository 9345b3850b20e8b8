import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";

/** The dispatches of a file and their counters. One record is both, so the counter record inherits every column. */
export class DispatchTables {
  readonly dispatches = new TableBuilder("kernel_dispatch", { by: "line" });
  private readonly counted = new TableBuilder("counter_collection", { by: "parent" }, "kernel_dispatch");
  private readonly values = new TableBuilder("counter_value", { by: "line" }, "counter_collection");
  private readonly counter = this.values.writer("counter");
  private readonly value = this.values.writer("value");
  private lastCounted = -1;

  /** What `addValue` calls a counter. */
  codeOf(name: string): number {
    return this.counter.pool.codeOf(name);
  }

  /** Gives the last dispatch a counter value. */
  addValue(code: number, value: number, line: number, xcc?: number): void {
    if (this.lastCounted < this.dispatches.length - 1) {
      this.lastCounted = this.dispatches.length - 1;
      this.counted.endRow(0, this.lastCounted);
    }
    this.counter.setSmall(code);
    this.value.setFloat(value);
    if (xcc !== undefined) this.values.writer("xcc").setSmall(xcc);
    this.values.endRow(line, this.counted.length - 1);
  }

  markIncomplete(): void {
    this.dispatches.complete = this.counted.complete = this.values.complete = false;
  }

  finish(): TableData[] {
    return [this.dispatches, this.counted, this.values].map((builder) => builder.finish());
  }
}
