import type { Cell } from "../model/column.js";
import { computedColumn } from "../model/column.js";
import type { ColumnName, Domain } from "../model/domains/index.js";
import type { Format } from "../model/format.js";
import { toInt } from "../model/int.js";
import type { FileData } from "../model/profile.js";
import { Profile } from "../model/profile.js";
import type { CountersOf } from "../model/table.js";
import { TableBuilder } from "../model/table-builder.js";
import { linkAgents } from "../readers/link-agents.js";

/** Records by domain. `parent` is the index of the record that owns this one, such as a counter value's. */
export type TestRecords = {
  [D in Domain]?: readonly ({ [C in ColumnName<D>]?: Cell | undefined } & {
    parent?: number;
  } & CountersOf<D>)[];
};

const PARENTS: Partial<Record<Domain, Domain>> = {
  counter_value: "counter_collection",
  counter_instance: "counter_collection",
  slice_counter: "kernel_dispatch",
  api_argument: "hip_api",
};

const isCounterName = (name: string) => /^[A-Z]/.test(name);

function countersIn(rows: readonly Record<string, unknown>[]) {
  const names = new Set(rows.flatMap(Object.keys).filter(isCounterName));
  const columnOf = (name: string) =>
    computedColumn(rows.length, (row) => rows[row]![name] as number | undefined);
  return new Map(Array.from(names, (name) => [name, columnOf(name)]));
}

function fileOf(format: Format, records: TestRecords): FileData {
  const tables = (Object.keys(records) as Domain[]).map((domain) => {
    const rows = records[domain]!;
    const isOwned = rows.some((row) => row.parent !== undefined);
    const builder = new TableBuilder(domain, { by: "line" }, isOwned ? PARENTS[domain] : undefined);
    rows.forEach(({ parent, ...cells }, index) => {
      const exact = Object.entries(cells)
        .filter(([name]) => !isCounterName(name))
        .map(([name, cell]) => [name, typeof cell === "bigint" ? toInt(cell) : cell]);
      builder.addRow(Object.fromEntries(exact), index + 1, parent);
    });
    return builder.finish();
  });
  tables.sort((a, b) => Number(a.parent !== undefined) - Number(b.parent !== undefined));
  return {
    path: format,
    name: format,
    format,
    dialect: undefined,
    problems: {},
    unchecked: [],
    processes: [tables],
  };
}

/** A run made of plain objects. Each format is a file of its own name, and the nth record of a domain is on line n. */
export function syntheticProfile(formats: { [F in Format]?: TestRecords }): Profile {
  const files = (Object.keys(formats) as Format[]).map((format) => fileOf(format, formats[format]!));
  const profile = new Profile("test", files);
  linkAgents(profile);
  for (const table of profile.tables("merged_dispatch"))
    table.counters = countersIn(formats[table.file.format]!.merged_dispatch!);
  return profile;
}
