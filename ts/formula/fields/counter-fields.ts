import { computedColumn } from "../../model/column.js";
import { laterPasses } from "../../model/replay.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import type { Field, Records } from "./field.js";

function valuesOf({ profile, table }: Records): Table | undefined {
  return profile.companion(table!, "counter_value");
}

export function collectedCounters(records: Records): string[] {
  return [...(records.table?.counters?.keys() ?? valuesOf(records)?.column("counter")?.distinct() ?? [])];
}

/** Calls `visit` with each counter value and the row of its dispatch in the records. Of several passes, the first counts. */
function eachValue(records: Records, visit: (row: number, counter: string, value: number) => void): void {
  const values = valuesOf(records);
  const [names, amounts] = [values?.column("counter"), values?.column("value")];
  if (!values || !names || !amounts) return;
  let ownerOf = values.rowsIn(records.table!);
  const repeats = records.joinsPasses || !ownerOf ? laterPasses(values) : undefined;
  const later = records.joinsPasses && ownerOf ? laterPasses(records.table!) : undefined;
  if (!ownerOf) {
    const [ids, ownIds] = [values.column("dispatch_id"), records.column("dispatch_id")];
    if (!ids || !ownIds) return;
    const [index, probe] = [indexOf(ownIds), [ids]];
    ownerOf = (at) => index.first(probe, at);
  }
  for (let at = 0; at < values.length; at++) {
    if (repeats?.has(at)) continue;
    const [owner, name] = [ownerOf(at), names.get(at)];
    const row = later?.get(owner) ?? owner;
    if (row !== NO_ROW && name !== undefined) visit(row, name, amounts.get(at) ?? Number.NaN);
  }
}

/** One counter, as a column of the dispatches. */
export function counterField(name: string): Field {
  return {
    type: "number",
    isJoined: true,
    open(records) {
      if (records.table!.counters) return records.table!.counters.get(name);
      if (!collectedCounters(records).includes(name)) return undefined;
      const sums = new Float64Array(records.length);
      const isCollected = new Uint8Array(records.length);
      eachValue(records, (row, counter, value) => {
        if (counter !== name) return;
        sums[row]! += value;
        isCollected[row] = 1;
      });
      return computedColumn(records.length, (row) => (isCollected[row] ? sums[row] : undefined));
    },
  };
}

/** A set of names, shared by all the dispatches that have it. */
class NameSet {
  readonly text: string;
  private readonly larger = new Map<string, NameSet>();

  constructor(private readonly names: readonly string[] = []) {
    this.text = names.join(" ");
  }

  with(name: string): NameSet {
    if (!this.larger.has(name))
      this.larger.set(name, new NameSet([...new Set([...this.names, name])].sort()));
    return this.larger.get(name)!;
  }
}

function mergedNames(counters: NonNullable<Table["counters"]>, length: number) {
  const names = [...counters.keys()].sort();
  const all = names.join(" ");
  return computedColumn(length, (row) => {
    const present = names.filter((name) => counters.get(name)!.get(row) !== undefined);
    return present.length === names.length ? all : present.join(" ") || undefined;
  });
}

/** The names of a dispatch's counters, sorted, with spaces between. */
export const countersField: Field = {
  type: "text",
  isJoined: true,
  open(records) {
    if (records.table!.counters) return mergedNames(records.table!.counters, records.length);
    if (!valuesOf(records)) return undefined;
    const sets = new Array<NameSet>(records.length).fill(new NameSet());
    eachValue(records, (row, counter) => {
      sets[row] = sets[row]!.with(counter);
    });
    return computedColumn(records.length, (row) => sets[row]!.text || undefined);
  },
};
