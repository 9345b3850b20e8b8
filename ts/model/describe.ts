import { count, shorten } from "../support/wording.js";
import type { Finding, RecordSnapshot } from "./report.js";
import type { Row } from "./table.js";

const MAX_NAME = 100;
const MAX_CELL = 400;
/** Real templates reach a few thousand characters. */
const MAX_WHOLE_NAME = 10_000;

export const wholeName = (name: string) => shorten(name, MAX_WHOLE_NAME);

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

/** Parts a finding's message into what `describeRecord` put before its first record's name, and what is wrong. */
export function splitMessage({ message, records }: Finding): { beforeName?: string; fault: string } {
  const name = shorten(records?.[0]?.cells.name ?? "", MAX_NAME);
  const start = name ? message.indexOf(name) : -1;
  const colon = start < 0 ? -1 : message.indexOf(": ", start + name.length);
  return colon < 0
    ? { fault: message }
    : { beforeName: message.slice(0, start), fault: message.slice(colon + 2) };
}

/** A record as a report keeps it. */
export function snapshotRecord({ table, row }: Row): RecordSnapshot {
  const cells: Record<string, string> = {};
  for (const name of table.columnNames()) {
    const cell = table.cell(name, row);
    if (cell !== undefined) cells[name] = shorten(String(cell), MAX_CELL);
  }
  const name = table.cell("name", row) ?? "";
  const snapshot = { location: table.locate(row), domain: table.domain, cells };
  return name.length > MAX_CELL ? { ...snapshot, wholeName: wholeName(name) } : snapshot;
}

/** Its cells, with the name whole. */
export function wholeCells({ cells, wholeName }: RecordSnapshot): Record<string, string> {
  return wholeName ? { ...cells, name: wholeName } : cells;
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
