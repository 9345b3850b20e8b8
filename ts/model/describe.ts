import { count, shorten } from "../support/wording.js";
import type { Row } from "./table.js";

const MAX_NAME = 100;

/** Names a record as its reader would know it: `dispatch 17, transpose(int*)`. */
export function describeRecord({ table, row }: Row): string {
  const name = table.cell("name", row) ?? table.cell("track", row);
  const shown = name ? shorten(name, MAX_NAME) : table.domain.replaceAll("_", " ");
  if (table.domain === "agent") return `agent with node id ${table.cell("node_id", row)}`;
  if (table.domain === "track_sample") return `${shown} at ${table.cell("timestamp", row)}`;
  const counter = table.cell("counter", row);
  const of = counter === undefined ? "" : `${shorten(counter, MAX_NAME)} of `;
  const dispatch = table.cell("dispatch_id", row);
  if (dispatch !== undefined) return `${of}dispatch ${dispatch}${name ? `, ${shown}` : ""}`;
  const correlation = table.cell("correlation_id", row);
  return correlation ? `${of}${shown} (correlation id ${correlation})` : `${of}${shown}`;
}

/** A record's cells as text, for a report. */
export function snapshotRecord({ table, row }: Row): Record<string, string> {
  const cells: Record<string, string> = {};
  for (const name of table.columnNames()) {
    const cell = table.cell(name, row);
    if (cell !== undefined) cells[name] = shorten(String(cell), 4 * MAX_NAME);
  }
  return cells;
}

const NOUNS: Record<string, [one: string, many: string]> = {
  kernel_dispatch: ["kernel", "kernels"],
  memory_copy: ["copy", "copies"],
  memory_allocation: ["allocation or free", "allocations and frees"],
  counter_collection: ["dispatch with counters", "dispatches with counters"],
  marker_api: ["marker", "markers"],
};

/** `48 HIP calls`, `1 kernel` */
export function describeCount(domain: string, amount: number): string {
  const api = /^(\w+)_api$/.exec(domain)?.[1];
  const noun = api ? `${api.toUpperCase()} call` : `${domain.replaceAll("_", " ")} record`;
  const [one = noun, many] = NOUNS[domain] ?? [];
  return count(amount, one, many);
}
