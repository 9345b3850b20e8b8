import type { Cell } from "../../model/column.js";
import type { Source } from "../../model/profile.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Row, Table } from "../../model/table.js";
import { showCell } from "../../support/wording.js";
import type { RuleContext, Violation } from "../rule.js";
import { DEFINING_COLUMNS, firstChildRows } from "../shared/counter-values.js";

/** The first rocpd writers dropped some white space from a definition. */
const squeezed = (cell: Cell | undefined) => String(cell ?? "").replace(/[\s;]/g, "");

function difference(name: (typeof DEFINING_COLUMNS)[number] | "argument" | "text", json: Row, stored: Row) {
  const [ours, theirs] = [json, stored].map(({ table, row }) => table.cell(name, row));
  if (ours === theirs || squeezed(ours) === squeezed(theirs)) return undefined;
  return {
    message: `${name} is ${showCell(ours)} in JSON, ${showCell(theirs)} in rocpd`,
    at: [json, stored],
  };
}

/** JSON lists a counter for each agent, and rocpd once. Releases differ in which counters they list. */
function* definitionFaults(counters: Table, stored: Table): Iterable<Violation | undefined> {
  const [ids, storedIds] = [counters.column("counter_id"), stored.column("counter_id")];
  for (let row = 0; ids && storedIds && row < stored.length; row++) {
    const twin = indexOf(ids).first([storedIds], row);
    if (twin === NO_ROW) continue;
    yield DEFINING_COLUMNS.map((name) =>
      difference(name, { table: counters, row: twin }, { table: stored, row }),
    ).find(Boolean);
  }
}

/** Each writer follows a pointer to text when it runs, long after the call, and may find other bytes there. */
const HOLDS_TEXT = /^P+K?c$|char/;
const PLAIN_VALUE = /^[\w.(){}=, -]*$/;

function* argumentFaults(listed: Table, stored: Table): Iterable<Violation | undefined> {
  const [ids, storedIds] = [listed, stored].map(({ parent }) => parent!.column("correlation_id"));
  if (!ids || !storedIds) return;
  const first = firstChildRows(listed);
  const next = first.slice();
  for (let row = 0; row < stored.length; row++) {
    const call = indexOf(ids).first([storedIds], stored.parentRow(row));
    // A call that only one of the two has is reported as such.
    if (call === NO_ROW) continue;
    const [ours, theirs] = [
      { table: listed, row: next[call]!++ },
      { table: stored, row },
    ];
    if (ours.row >= first[call + 1]!) {
      yield { message: "it is in rocpd, but not in JSON", at: [theirs, listed.parent!.locate(call)] };
      continue;
    }
    const isPlain =
      !HOLDS_TEXT.test(listed.cell("type", ours.row) ?? "") &&
      PLAIN_VALUE.test(listed.cell("text", ours.row) ?? "");
    yield difference("argument", ours, theirs) ?? (isPlain ? difference("text", ours, theirs) : undefined);
  }
  for (let call = 0; call < ids.length; call++) {
    const twin = next[call]! < first[call + 1]! ? indexOf(storedIds).first([ids], call) : NO_ROW;
    if (twin === NO_ROW) continue;
    const at = [{ table: listed, row: next[call]! }, stored.parent!.locate(twin)];
    yield { message: "it is in JSON, but not in rocpd", at };
  }
}

/** Compares what only JSON and rocpd hold, counter definitions and call arguments, and returns how many differ. */
export function compareDatabaseDetails(context: RuleContext, sources: readonly Source[]): number {
  const [json, database] = ["json", "rocpd"].map((name) => sources.find(({ format }) => format === name));
  let faults = 0;
  for (const table of json?.tables.filter(({ domain }) => ["counter", "api_argument"].includes(domain)) ??
    []) {
    const stored = database?.tables.find(
      ({ domain, parent }) => domain === table.domain && parent?.domain === table.parent?.domain,
    );
    if (!stored?.length) continue;
    for (const fault of (table.parent ? argumentFaults : definitionFaults)(table, stored)) {
      context.examine(1);
      if (fault) context.report(fault);
      faults += Number(fault !== undefined);
    }
  }
  return faults;
}
