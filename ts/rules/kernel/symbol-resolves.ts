import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import { FORMATS_WITH_DEFINITIONS, traitsOf } from "../../model/format.js";
import type { Int } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";

function whyUnresolved(
  id: Int,
  symbols: Table | undefined,
  rowsById: Map<Int | undefined, number>,
): string | undefined {
  const row = rowsById.get(id);
  if (!symbols || row === undefined) return `no kernel symbol has the id ${id}`;
  // Tools index the JSON array by id, so the symbol must stand in that slot.
  if (traitsOf(symbols.file).listsSymbols === "by-id" && row !== id)
    return `the symbol with id ${id} stands in slot ${row} of kernel_symbols`;
  return symbols.cell("name", row) === "" || symbols.cell("mangled_name", row) === ""
    ? `the symbol with id ${id} has no name`
    : undefined;
}

export const symbolResolves = defineRule({
  id: "kernel/symbol-resolves",
  description: "Each kernel id is that of a symbol with a name.",
  hint: "The profiler may have missed the symbols of code that was loaded before it started.",
  undermines: ["kernel-counts"],
  needs: DISPATCH_DOMAINS,
  formats: FORMATS_WITH_DEFINITIONS,
  check(context) {
    for (const table of context.tables()) {
      const ids = table.column("kernel_id");
      const symbols = context.profile.sourceOf(table).table("kernel_symbol");
      if (!ids || (!symbols && traitsOf(table.file).listsSymbols === "on-request")) continue;
      const rowsById = new Map<Int | undefined, number>();
      const symbolIds = symbols?.column("kernel_id");
      for (let row = (symbolIds?.length ?? 0) - 1; row >= 0; row--) rowsById.set(symbolIds!.get(row), row);
      // An id of 0 is kernel/ids' to report.
      const faults = new Map(
        [...ids.distinct()].map((id) => [id, id > 0 ? whyUnresolved(id, symbols, rowsById) : undefined]),
      );
      if ([...faults.values()].some(Boolean)) context.scan(table, (row) => faults.get(ids.get(row)!));
      else context.examine(table.length);
    }
  },
});
