import { RECORD_DOMAINS } from "../../model/domains/index.js";
import { formatsWhere } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { requirePositive } from "../shared/columns.js";
import { aspectsOfFile, readableFiles, reportProblems } from "../shared/problems.js";

const FORMATS = formatsWhere(({ problems }) => problems?.includes("missing-field"));

export const recordFields = defineRule({
  id: "structure/record-fields",
  description: "Each record has the fields of its type and era, and a size above 0.",
  hint: "A script that rewrote the JSON may have dropped the field, or turned a 64-bit integer into a float or a string.",
  formats: FORMATS,
  check(context) {
    for (const file of readableFiles(context, FORMATS))
      reportProblems(context, file, "missing-field", { undermines: aspectsOfFile(context, file) });
    for (const table of context.tables(...RECORD_DOMAINS)) {
      if (!table.column("record_size")) context.examine(table.length);
      requirePositive(context, table, { record_size: "size", dispatch_info_size: "dispatch_info.size" });
    }
    // Slot 0 and gaps in these tables are placeholders, with size 0 and id 0.
    const slots = {
      kernel_symbol: "kernel_id",
      code_object: "code_object_id",
      host_function: "host_function_id",
    } as const;
    for (const table of context.tables("kernel_symbol", "code_object", "host_function")) {
      const [sizes, ids] = [
        table.column("record_size"),
        table.column(slots[table.domain as keyof typeof slots]),
      ];
      context.scan(table, (row) =>
        sizes?.get(row) === 0 && ids?.get(row) ? "size is 0, but it is no placeholder" : undefined,
      );
    }
  },
});
