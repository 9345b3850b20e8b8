import { formatsWhere } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { readableFiles, reportProblems } from "../shared/problems.js";

const TEXT_FORMATS = formatsWhere(({ problems }) => problems?.includes("encoding"));

export const encoding = defineRule({
  id: "structure/encoding",
  description: "Text is valid UTF-8.",
  severity: "warning",
  hint: "The profiler copies some HIP arguments as raw bytes. Strict parsers refuse such a file.",
  formats: TEXT_FORMATS,
  check(context) {
    for (const file of readableFiles(context, TEXT_FORMATS)) {
      context.examine(1);
      reportProblems(context, file, "encoding");
    }
  },
});
