import { defineRule } from "../rule.js";

export const renameResolves = defineRule({
  id: "kernel/rename-resolves",
  description: "With `--kernel-rename`, each external correlation id other than 0 has a label.",
  hint: "A script that rewrote the JSON may have dropped its table of labels.",
  undermines: [],
  needs: ["kernel_dispatch", "counter_collection"],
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
      context.scan(table, (row) => {
        const id = ids.get(row);
        return id && !labelled?.has(id)
          ? `strings.correlation_id.external has no label for its external id, ${id}`
          : undefined;
      });
    }
  },
});
