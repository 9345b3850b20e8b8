import { ANNOTATIONS } from "../../readers/perfetto/annotations.js";
import { defineRule } from "../rule.js";
import { annotatedTraces, countDistinct, type Key } from "./shared.js";

const CALLS = ["hip_api", "hsa_api", "marker_api"];

/** Every call has its times and ids as annotations. Any other is an argument. */
const categoryOfArgument: Key = (table, row) => {
  const category = table.cell("category", row)!;
  return CALLS.includes(category) && !Object.hasOwn(ANNOTATIONS.hip_api!, table.cell("argument", row)!)
    ? category
    : undefined;
};

export const argumentAnnotations = defineRule({
  id: "compat/argument-annotations",
  description: "A HIP, HSA or marker call in the trace is annotated with an argument.",
  hint: "`rocpd convert` writes arguments only with `--annotate-args`.",
  undermines: [],
  offByDefault: true,
  formats: ["perfetto"],
  reads: () => ["shown_trace", "slice_argument"],
  check(context) {
    for (const { at, tables } of annotatedTraces(context))
      if (countDistinct(tables, categoryOfArgument) === 0)
        context.report({ message: "no call is annotated with an argument", at });
  },
});
