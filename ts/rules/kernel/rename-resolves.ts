import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import type { Int } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";

function messageOf(messages: Table | undefined, id: Int): string | undefined {
  for (let row = 0; messages && row < messages.length; row++)
    if (messages.cell("correlation_id", row) === id) return messages.cell("text", row);
  return undefined;
}

export const renameResolves = defineRule({
  id: "kernel/rename-resolves",
  description:
    "With `--kernel-rename`, each external correlation id other than 0 has a label. One id alone may be that of a range with an empty name, and is a warning.",
  hint: "Unless a range has an empty name, a script that rewrote the JSON dropped labels.",
  undermines: [],
  needs: DISPATCH_DOMAINS,
  formats: ["json"],
  check(context) {
    context.skip("the run was not made with --kernel-rename");
    for (const table of context.tables()) {
      const source = context.profile.sourceOf(table);
      const settings = source.table("setting");
      const rows = Array(settings?.length ?? 0).keys();
      const isOn = [...rows].some(
        (row) => settings!.cell("name", row) === "kernel_rename" && settings!.cell("text", row) === "true",
      );
      const ids = table.column("external_id");
      if (!isOn || !ids) continue;
      const labelled = source.table("kernel_label")?.column("external_id")?.distinct();
      const unlabelled = [...ids.distinct()].filter((id) => id && !labelled?.has(id));
      // The writer leaves out the empty label. Equal labels share one id, that of the first range to have it.
      const mayBeEmpty = unlabelled.length === 1;
      const isEmpty = mayBeEmpty && messageOf(source.table("marker_message"), unlabelled[0]!) === "";
      context.scan(table, (row) => {
        const id = ids.get(row);
        if (!id || labelled?.has(id) || isEmpty) return undefined;
        const message = `strings.correlation_id.external has no label for its external id, ${id}`;
        return { message, severity: mayBeEmpty ? "warning" : "error" };
      });
    }
  },
});
