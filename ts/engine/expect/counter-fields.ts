import { computedColumn } from "../../model/column.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import type { Field } from "./fields.js";
import type { Frame } from "./frame.js";

function valuesOf({ profile, table }: Frame): Table | undefined {
  return profile.companion(table!, "counter_value");
}

export function collectedCounters(frame: Frame): string[] {
  return [...(valuesOf(frame)?.column("counter")?.distinct() ?? [])];
}

/** Calls `visit` with each counter value and the row of its dispatch in the frame. */
function eachValue(frame: Frame, visit: (row: number, counter: string, value: number) => void): void {
  const values = valuesOf(frame);
  const [names, amounts] = [values?.column("counter"), values?.column("value")];
  if (!values || !names || !amounts) return;
  let ownerOf = values.rowsIn(frame.table!);
  if (!ownerOf) {
    const [ids, ownIds] = [values.column("dispatch_id"), frame.column("dispatch_id")];
    if (!ids || !ownIds) return;
    const [index, probe] = [indexOf(ownIds), [ids]];
    ownerOf = (at) => index.first(probe, at);
  }
  for (let at = 0; at < values.length; at++) {
    const [row, name] = [ownerOf(at), names.get(at)];
    if (row !== NO_ROW && name !== undefined) visit(row, name, amounts.get(at) ?? Number.NaN);
  }
}

/** One counter, as a column of the dispatches. */
export function counterField(name: string): Field {
  return {
    type: "number",
    isJoined: true,
    open(frame) {
      if (!collectedCounters(frame).includes(name)) return undefined;
      const sums = new Float64Array(frame.length);
      const isCollected = new Uint8Array(frame.length);
      eachValue(frame, (row, counter, value) => {
        if (counter !== name) return;
        sums[row]! += value;
        isCollected[row] = 1;
      });
      return computedColumn(frame.length, (row) => (isCollected[row] ? sums[row] : undefined));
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

/** The names of a dispatch's counters, sorted, with spaces between. */
export const countersField: Field = {
  type: "text",
  isJoined: true,
  open(frame) {
    if (!valuesOf(frame)) return undefined;
    const sets = new Array<NameSet>(frame.length).fill(new NameSet());
    eachValue(frame, (row, counter) => {
      sets[row] = sets[row]!.with(counter);
    });
    return computedColumn(frame.length, (row) => sets[row]!.text || undefined);
  },
};
