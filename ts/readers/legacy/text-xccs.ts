import type { Cells } from "../../model/table-builder.js";
import type { Items } from "./text-items.js";

export interface DispatchLine extends Items {
  line: number;
}

/** Well above the 8 of any GPU. */
const MAX_XCCS = 64;

function isSameDispatch(a: Cells, b: Cells): boolean {
  return (
    a.dispatch_id === b.dispatch_id &&
    Object.entries(a).every(([key, cell]) => b[key as keyof Cells] === cell)
  );
}

/**
 * With `ROCPROFILER_INDIVIDUAL_XCC_MODE`, rocprofv2 prints a dispatch once for each XCC, and does not say so.
 * The first dispatch of a process shows how many there are; any other repeat stays a dispatch of its own.
 */
export class XccGroups {
  private lines: DispatchLine[] = [];
  private readonly xccsByProcess = new Map<Cells["pid"], number>();

  constructor(private readonly keep: (lines: readonly DispatchLine[]) => void) {}

  add(next: DispatchLine): void {
    const { lines } = this;
    if (lines[0] && (lines.length === MAX_XCCS || !isSameDispatch(lines[0].cells, next.cells))) this.flush();
    this.lines.push(next);
  }

  flush(): void {
    const { lines, xccsByProcess } = this;
    const [first, second] = lines;
    if (!first) return;
    this.lines = [];
    if (!xccsByProcess.has(first.cells.pid)) {
      const isDoubledLine = lines.length === 2 && String(first.counters) === String(second!.counters);
      xccsByProcess.set(first.cells.pid, isDoubledLine ? 1 : lines.length);
    }
    if (lines.length === xccsByProcess.get(first.cells.pid)) this.keep(lines);
    else for (const line of lines) this.keep([line]);
  }
}
