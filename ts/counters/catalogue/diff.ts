import { quote } from "../../support/wording.js";
import type { Counter, CounterKind } from "./counter.js";

const FIELDS = ["kind", "block", "event", "expression", "description"] as const;

export interface ExpectedCounter {
  name: string;
  kind?: CounterKind;
  block?: string;
  event?: string | number | bigint;
  expression?: string;
  description?: string;
}

export interface Difference {
  change: "added" | "removed" | "changed";
  architecture: string;
  name: string;
  fields: { field: (typeof FIELDS)[number]; before: string; after: string }[];
  message: string;
}

type Change = Difference["fields"][number];

/** Folding a line or spacing out an expression changes nothing. */
function normalized(field: (typeof FIELDS)[number], text: string): string {
  return field === "expression" ? text.replace(/\s+/g, "") : text.replace(/\s+/g, " ").trim();
}

export function compareCounters(
  architecture: string,
  before: readonly ExpectedCounter[],
  after: readonly Counter[],
): Difference[] {
  const differences: Difference[] = [];
  const note = (change: Difference["change"], name: string, what: string, fields: Change[] = []) =>
    differences.push({ change, architecture, name, fields, message: `${name} ${what}` });
  const unmatched = new Map(after.map((counter) => [counter.name, counter]));
  for (const old of before) {
    const counter = unmatched.get(old.name);
    if (!unmatched.delete(old.name) || !counter) {
      note("removed", old.name, "is missing");
      continue;
    }
    const fields = FIELDS.filter((field) => old[field] !== undefined && old[field] !== null)
      .map((field) => ({ field, before: String(old[field]), after: counter[field] }))
      .filter(({ field, before, after }) => normalized(field, before) !== normalized(field, after));
    const changes = fields.map(({ field, before, after }) =>
      field === "description" ? "another description" : `${field} ${quote(after)}, not ${quote(before)}`,
    );
    if (fields.length > 0) note("changed", old.name, `has ${changes.join("; ")}`, fields);
  }
  for (const { name, kind } of unmatched.values()) if (kind !== "constant") note("added", name, "is new");
  return differences;
}
