import type { Column } from "../../model/column.js";
import type { Int } from "../../model/int.js";
import type { Source } from "../../model/profile.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { firstChildRows, printingError } from "../shared/counter-values.js";

export interface CounterSum {
  value: number;
  /** How far printing may have moved it. */
  error: number;
  /** The first of the rows that were summed. */
  row: number;
}

/** Counter values as Perfetto shows them: summed over the dispatches of one correlation id. */
export class LaunchCounters {
  private readonly firstValue: Uint32Array;
  private readonly ids: Column<Int>;
  /** The sums of the ids that several dispatches share, as those of a graph launch do. */
  private readonly shared = new Map<number, Map<string, CounterSum>>();

  private constructor(readonly values: Table) {
    this.firstValue = firstChildRows(values);
    this.ids = values.parent!.column("correlation_id")!;
  }

  static of(sources: readonly Source[]): LaunchCounters | undefined {
    const values = sources
      .map((source) => source.table("counter_value"))
      .find((table) => table?.complete && table.parent?.column("correlation_id"));
    return values && new LaunchCounters(values);
  }

  /** The sums, by counter, for the correlation id in a row of `ids`. */
  at(ids: Column<Int>, row: number): Map<string, CounterSum> {
    const index = indexOf(this.ids);
    const first = index.first([ids], row);
    const known = this.shared.get(first);
    if (known) return known;
    const [names, values] = [this.values.column("counter"), this.values.column("value")];
    const sums = new Map<string, CounterSum>();
    for (let record = first; record !== NO_ROW; record = index.next(record)) {
      if (record !== first) this.shared.set(first, sums);
      for (let child = this.firstValue[record]!; child < this.firstValue[record + 1]!; child++) {
        const name = names?.get(child) ?? "";
        const value = values?.get(child) ?? 0;
        const sum = sums.get(name) ?? { value: 0, error: 0, row: child };
        sum.value += value;
        sum.error += printingError(this.values, value);
        sums.set(name, sum);
      }
    }
    return sums;
  }
}

/** Whether a trace's writer puts counters in it. The register counts came to its kernel slices with them. */
export function showsCounters(trace: Source): boolean {
  if (trace.format !== "perfetto" || trace.converted) return false;
  const tracks = trace.table("track_sample")?.column("track")?.distinct() ?? [];
  const hasTrack = [...tracks].some((name) => name.includes("] PMC "));
  return (
    hasTrack || Boolean(trace.table("slice_counter") ?? trace.table("kernel_dispatch")?.column("vgpr_count"))
  );
}
