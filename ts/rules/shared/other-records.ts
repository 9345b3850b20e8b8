import type { Column } from "../../model/column.js";
import { domainOfKind } from "../../model/kinds.js";
import type { Table } from "../../model/table.js";
import type { RuleContext } from "../rule.js";

/** The SDK gives each call of an API, and each callback of OpenMP, a thread and an id. Other events may have neither. */
const CALL_KIND = /_API(_EXT)?$|^OMPT$/;

/** Which rows of an `other_record` table are calls; undefined if none is. One of a known kind repeats a call. */
export function callsAmong(table: Table): Column<boolean> | undefined {
  const isCall = table.column("kind")?.map((kind) => CALL_KIND.test(kind) && !domainOfKind(kind));
  return isCall?.distinct().has(true) ? isCall : undefined;
}

/** `requirePositive` for the calls among such records. */
export function requireOwnIds(
  context: RuleContext,
  table: Table,
  name: "thread" | "correlation_id",
  label: string,
): void {
  const [isCall, ids] = [callsAmong(table), table.column(name)];
  if (!isCall || !ids) return;
  context.scan(table, (row) =>
    isCall.get(row) && (ids.get(row) ?? 1) <= 0
      ? `${label} is ${ids.get(row)}, and must be above 0`
      : undefined,
  );
}
