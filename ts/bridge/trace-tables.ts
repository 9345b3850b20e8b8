import type { Cell } from "../model/column.js";
import type { ColumnType, Domain } from "../model/domains/index.js";
import type { Profile } from "../model/profile.js";
import type { Table } from "../model/table.js";
import { shownKey } from "../rules/shared/shown-trace.js";
import { sumOf } from "../support/statistics.js";
import type { ColumnTypes, Rows } from "./columns.js";

/** `first` is the id of the first slice of the table's process. */
type Getter = (table: Table, row: number, first: number) => Cell | undefined;

const cell =
  (name: Parameters<Table["cell"]>[0]): Getter =>
  (table, row) =>
    table.cell(name, row);
const sliceId: Getter = (table, row, first) => first + (table.parent ? table.parentRow(row) : row);
const key: Getter = (table, row) => `debug.${shownKey(table.cell("argument", row)!)}`;

const signed: Getter = (table, row) => {
  const value = table.cell("integer", row);
  return typeof value === "bigint" ? BigInt.asIntN(64, value) : value;
};

/** The tables of Perfetto's trace processor that upstream's suites query. `counter` and `counter_track` are views of `samples`. */
const TRACE_TABLES = {
  slice: [
    "slice",
    {
      id: ["int", sliceId],
      arg_set_id: ["int", sliceId],
      ts: ["int", cell("start")],
      dur: ["int", (table, row) => table.cell("duration", row) ?? -1],
      category: ["text", cell("category")],
      name: ["text", cell("name")],
      depth: ["int", cell("depth")],
    },
  ],
  args: [
    "slice_argument",
    {
      arg_set_id: ["int", sliceId],
      key: ["text", key],
      int_value: ["int", signed],
      string_value: ["text", cell("text")],
      real_value: ["float", cell("value")],
    },
  ],
  samples: [
    "track_sample",
    { track: ["text", cell("track")], ts: ["int", cell("timestamp")], value: ["float", cell("value")] },
  ],
} satisfies Record<string, [Domain, Record<string, [ColumnType, Getter]>]>;

export function traceTable(trace: Profile, name: keyof typeof TRACE_TABLES): [ColumnTypes, Rows[]] {
  const [domain, columns]: [Domain, Record<string, [ColumnType, Getter]>] = TRACE_TABLES[name];
  const slices = trace.tables("slice");
  const parts = trace.tables(domain).map((table): Rows => {
    const first = sumOf(slices.slice(0, slices.indexOf(table.parent ?? table)), ({ length }) => length);
    return {
      length: table.length,
      column: (name) => ({ get: (row) => columns[name]![1](table, row, first) }),
    };
  });
  return [Object.fromEntries(Object.entries(columns).map(([name, [type]]) => [name, type])), parts];
}
