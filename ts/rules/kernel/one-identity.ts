import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";
import { showCell } from "../../support/wording.js";
import { SYMBOL } from "../cross/kernel-names.js";
import { defineRule } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { lanesOf } from "../shared/lanes.js";
import { forEachOddRow } from "../shared/minority.js";
import { tablesWith } from "../shared/tables.js";

const REGISTERS = ["vgpr_count", "accum_vgpr_count", "sgpr_count"] as const;

/** No CSV records `--kernel-rename`. It shows in kernels that are named as a marker, or as no symbol can be. */
function looksRenamed(table: Table, profile: Profile): boolean {
  const messages = profile.companion(table, "marker_api")?.column("name")?.distinct();
  const names = table.column("name")!;
  if ([...names.distinct()].some((name) => messages?.has(name))) return true;
  const isLabel = names.map((name) => (SYMBOL.test(name) ? undefined : true));
  let labelled = 0;
  if (isLabel.distinct().size > 0)
    for (let row = 0; row < table.length; row++) if (isLabel.get(row)) labelled++;
  // One alone is more likely a damaged name.
  return labelled > 1;
}

export const oneIdentity = defineRule({
  id: "kernel/one-identity",
  description:
    "The dispatches of one kernel id have the same register counts. Another name, which `--kernel-rename` can cause, is a warning.",
  hint: "Kernel ids start again in every process, so rows of several runs or ranks may have been joined.",
  undermines: ["kernel-counts"],
  needs: DISPATCH_DOMAINS,
  dependsOn: ["cross/same-run"],
  yieldsTo: ["cross/records", "kernel/ids", "counters/match-dispatch"],
  check(context) {
    const { profile } = context;
    context.skip("no file of the run repeats a kernel's name or registers beside its id");
    for (const table of DISPATCH_DOMAINS.flatMap((domain) => tablesWith(profile, domain, "kernel_id"))) {
      const { hasDefinitions, conventions } = traitsOf(table.file);
      // There the reader looks both up by the id, or takes them from the parent's row.
      if (hasDefinitions || table.parent) continue;
      context.examine(table.length);
      const lanes = lanesOf(table, "kernel_id");
      const reported = new Set<number>();
      for (const name of [...REGISTERS, "name"] as const) {
        const column = table.column(name);
        if (!column) continue;
        // Other tools than the SDK number kernels by their names, which several builds of one can share.
        const isCertain = conventions === "sdk" && name !== "name";
        let isRenamed: boolean | undefined;
        forEachOddRow(lanes, column, (row, usual) => {
          if (name === "name") isRenamed ??= looksRenamed(table, profile);
          if (isRenamed || reported.has(row)) return;
          if (name === "name" && reported.size === 0)
            context.hint("Unless the run was made with --kernel-rename, rows of several runs were joined.");
          reported.add(row);
          const message = `its ${name} is ${showCell(column.get(row))}, but other dispatches of kernel id ${table.cell("kernel_id", row)} have ${showCell(column.get(usual))}`;
          context.report({
            ...conflict(message, { table, row }, { table, row: usual }),
            severity: isCertain ? "error" : "warning",
          });
        });
      }
    }
  },
});
