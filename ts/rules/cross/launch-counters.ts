import type { Column } from "../../model/column.js";
import type { Int } from "../../model/int.js";
import type { Source } from "../../model/profile.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { groupRows } from "../shared/columns.js";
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

  /** Counter by counter, the sums for each dispatch's record. The arrays are filled again for the next. */
  *byCounter(): Iterable<{
    counter: string;
    isCounted: Uint8Array;
    values: Float64Array;
    errors: Float64Array;
  }> {
    const { length } = this.ids;
    const [names, cells] = [this.values.column("counter"), this.values.column("value")];
    const [index, probe] = [indexOf(this.ids), [this.ids]];
    const firsts = new Int32Array(length).map((_, record) => index.first(probe, record));
    const [isCounted, values, errors] = [
      new Uint8Array(length),
      new Float64Array(length),
      new Float64Array(length),
    ];
    for (const [counter, rows] of names ? groupRows(names) : []) {
      for (const sums of [isCounted, values, errors]) sums.fill(0);
      for (let at = 0; at < rows.length; at++) {
        const first = firsts[this.values.parentRow(rows[at]!)]!;
        const value = cells?.get(rows[at]!) ?? 0;
        isCounted[first] = 1;
        values[first]! += value;
        errors[first]! += printingError(this.values, value);
      }
      for (let record = 0; record < length; record++) {
        const first = firsts[record]!;
        isCounted[record] = isCounted[first]!;
        values[record] = values[first]!;
        errors[record] = errors[first]!;
      }
      yield { counter, isCounted, values, errors };
    }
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
