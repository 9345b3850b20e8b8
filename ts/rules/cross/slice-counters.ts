import type { Source } from "../../model/profile.js";
import type { Table } from "../../model/table.js";
import type { RuleContext, Violation } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { firstChildRows } from "../shared/counter-values.js";
import { LaunchCounters, showsCounters } from "./launch-counters.js";

function* faultsOf(
  slices: Table,
  shown: Table | undefined,
  launches: LaunchCounters,
  label: string,
): Iterable<Violation> {
  const ids = slices.column("correlation_id");
  const firstShown = shown ? firstChildRows(shown) : new Uint32Array(slices.length + 1);
  const [names, values] = [shown?.column("counter"), shown?.column("value")];
  for (let slice = 0; slice < slices.length && ids; slice++) {
    const sums = launches.at(ids, slice);
    const seen: string[] = [];
    for (let row = firstShown[slice]!; row < firstShown[slice + 1]!; row++) {
      const name = names!.get(row)!;
      const value = values!.get(row)!;
      const sum = sums.get(name);
      seen.push(name);
      if (!sum) {
        yield {
          message: `it is on the Perfetto slice, but not in ${label}`,
          at: [{ table: shown!, row }, { file: launches.values.file.name }],
        };
      } else if (!(Math.abs(value - sum.value) <= sum.error) && !Object.is(value, sum.value)) {
        const at = [
          { table: launches.values, row: sum.row },
          { table: shown!, row },
        ];
        yield { message: `value is ${sum.value} in ${label}, ${value} in Perfetto`, at };
      }
    }
    for (const [name, { row }] of sums) {
      if (seen.includes(name)) continue;
      yield conflict(
        `it is in ${label}, but not on the Perfetto slice`,
        { table: launches.values, row },
        { table: slices, row: slice },
      );
    }
  }
}

/** Compares the counter annotations of kernel slices with the counter records, and returns how many are wrong. */
export function compareSliceCounters(context: RuleContext, sources: readonly Source[]): number {
  const traces = sources.filter((source) => source.table("kernel_dispatch") && showsCounters(source));
  const launches = traces.length > 0 ? LaunchCounters.of(sources) : undefined;
  let faults = 0;
  for (const trace of launches ? traces : []) {
    const shown = trace.table("slice_counter");
    context.examine(shown?.length ?? 0);
    const { label } = context.profile.sourceOf(launches!.values);
    for (const fault of faultsOf(trace.table("kernel_dispatch")!, shown, launches!, label)) {
      context.report(fault);
      faults++;
    }
  }
  return faults;
}
