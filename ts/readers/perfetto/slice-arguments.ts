import { storedColumn, type TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import type { TraceEvent } from "./event.js";

const CELLS = ["argument", "integer", "value", "text"] as const;

/** The annotations of slices. Which slice those of an end belong to is known only once all are paired. */
export class SliceArguments {
  private readonly pending = new TableBuilder("slice_argument", { by: "parent" });
  private readonly edge = this.pending.writer("depth");
  private readonly cells = CELLS.map((name) => this.pending.writer(name));

  add(edge: number, { annotations, names, values, isDouble }: TraceEvent): void {
    const [argument, integer, value, text] = this.cells;
    for (let index = 0; index < annotations; index++) {
      const cell = values[index];
      this.edge.setSmall(edge);
      argument!.set(names[index]);
      (typeof cell === "string" ? text : isDouble[index] ? value : integer)!.set(cell);
      this.pending.endRow(0);
    }
  }

  /** `sliceOf` has the row of each end's slice, or a negative number. */
  finish(sliceOf: Int32Array): TableData {
    const pending = this.pending.finish();
    const edges = storedColumn(pending, "depth");
    const builder = new TableBuilder("slice_argument", { by: "parent" }, "slice");
    const copies = CELLS.map((name) => ({ from: storedColumn(pending, name), to: builder.writer(name) }));
    for (let row = 0; row < pending.length; row++) {
      const edge = edges!.get(row) as number;
      const slice = edge >= 0 ? edge : sliceOf[~edge]!;
      if (slice < 0) continue;
      for (const { from, to } of copies) to.set(from?.get(row));
      builder.endRow(0, slice);
    }
    return builder.finish();
  }
}
