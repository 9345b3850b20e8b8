import type { Cell } from "../../model/column.js";
import type { ColumnWriter } from "../../model/column-writer.js";
import type { ColumnName, Domain } from "../../model/domains/index.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { CounterSums } from "../counter-sums.js";
import type { Reading } from "../reader.js";
import { type ArrayLayout, NEWER_COLUMNS, NEWER_IN_DOMAIN } from "./layouts.js";
import { CLOSE_ARRAY, type JsonScanner, OPEN_ARRAY } from "./scanner.js";
import { columnPaths, type Layout, Shape } from "./shape.js";
import type { JsonStream } from "./stream.js";

/** The items of an array inside a record, held back until the record has been scanned to its end. */
class NestedItems {
  /** Item by item, in the order of the layout's columns. */
  readonly cells: (Cell | undefined)[] = [];
  /** How many cells are the current record's, or -1 if it has no such array. */
  filled = -1;
  private readonly shape: Shape;
  private readonly writers: ColumnWriter[];

  constructor(domain: Domain, layout: Layout, onUnknown: (key: string) => void) {
    const scratch = new TableBuilder(domain, { by: "file" });
    this.shape = new Shape(layout, scratch, onUnknown);
    this.writers = columnPaths(layout).map(([column]) => scratch.writer(column));
  }

  readonly scan = (scanner: JsonScanner): void => {
    if (scanner.peek() !== OPEN_ARRAY) {
      scanner.skip();
      return;
    }
    this.filled = 0;
    for (let more = scanner.open(OPEN_ARRAY); more; more = scanner.more(CLOSE_ARRAY)) {
      this.shape.scan(scanner);
      for (const writer of this.writers) {
        this.cells[this.filled++] = writer.peek();
        writer.set(undefined);
      }
    }
  };
}

/** The child tables that a record's nested array fills. */
interface Children {
  key: string;
  items: NestedItems;
  keep(parentRow: number): void;
  finish(): TableData[];
}

/** The id comes first. */
const VALUES: Layout = { counter_id: { handle: "counter_id" }, value: "value" };

function counterValues(
  layout: Layout,
  pointer: string,
  reading: Reading,
  onUnknown: (key: string) => void,
): Children {
  const items = new NestedItems("counter_instance", layout, onUnknown);
  const [idPath, valuePath] = columnPaths(layout).map(([, path]) => path) as [string, string];
  const sums = new CounterSums({ by: "index", pointer: "/records" });
  const noteMissing = (what: string, place: string) => {
    reading.problems.add("missing-field", `${what} is missing or of the wrong type`, { pointer: place });
    sums.markIncomplete();
  };
  return {
    key: "records",
    items,
    keep(row) {
      if (items.filled < 0) noteMissing("records", `${pointer}/${row}`);
      for (let cell = 0; cell < items.filled; cell += 2) {
        const id = items.cells[cell] as number | undefined;
        const value = items.cells[cell + 1] as number | undefined;
        if (id !== undefined && value !== undefined) sums.add(row, id, value, cell / 2);
        else noteMissing(id === undefined ? idPath : valuePath, `${pointer}/${row}/records/${cell / 2}`);
      }
    },
    finish: () => sums.finish(),
  };
}

function callArguments(domain: Domain, onUnknown: (key: string) => void): Children {
  const items = new NestedItems("api_argument", { type: "type", name: "argument", value: "text" }, onUnknown);
  const builder = new TableBuilder("api_argument", { by: "index", pointer: "/args" }, domain);
  return {
    key: "args",
    items,
    keep(row) {
      for (let cell = 0; cell < items.filled; cell += 3) {
        const [type, argument, text] = items.cells.slice(cell, cell + 3);
        builder.addRow({ type, argument, text }, cell / 3, row);
      }
    },
    finish: () => [builder.finish()],
  };
}

function noteMissingFields(table: TableData, layout: Layout, pointer: string, reading: Reading): void {
  const newer: readonly ColumnName[] = [...NEWER_COLUMNS, ...(NEWER_IN_DOMAIN[table.domain] ?? [])];
  for (const [name, path] of columnPaths(layout)) {
    const column = storedColumn(table, name);
    if (!column && newer.includes(name)) continue;
    for (const row of column?.gaps() ?? Array(table.length).keys()) {
      table.complete = false;
      reading.problems.add("missing-field", `${path} is missing or of the wrong type`, {
        pointer: `${pointer}/${row}`,
      });
    }
  }
}

/** Reads the array at the cursor into its table, followed by that table's children. */
export async function readArray(
  json: JsonStream,
  { domain, layout, values = VALUES }: ArrayLayout,
  pointer: string,
  reading: Reading,
): Promise<TableData[]> {
  const onUnknown = (key: string) => reading.noteUnchecked(`${domain}: ${key}`);
  const builder = new TableBuilder(domain, { by: "index", pointer });
  // Most arrays of a file are empty, and preparing for their records would take longer than reading the others.
  if (domain !== "counter_collection" && json.scanner.passEmptyArray()) return [builder.finish()];
  let children: Children | undefined;
  if (domain === "counter_collection") children = counterValues(values, pointer, reading, onUnknown);
  if ("args" in layout && reading.options.domains.includes("api_argument"))
    children = callArguments(domain, onUnknown);
  const shape = new Shape(
    children ? { ...layout, [children.key]: children.items.scan } : layout,
    builder,
    onUnknown,
  );
  await json.records(
    (scanner) => shape.scan(scanner),
    (index) => {
      builder.endRow(index);
      if (!children) return;
      children.keep(index);
      children.items.filled = -1;
    },
  );
  const table = builder.finish();
  noteMissingFields(table, layout, pointer, reading);
  return [table, ...(children?.finish() ?? [])];
}
