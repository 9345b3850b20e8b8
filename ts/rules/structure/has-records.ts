import { RECORD_DOMAINS } from "../../model/domains/index.js";
import { whyUnread } from "../../model/file.js";
import { formatsWhere, traitsOf } from "../../model/format.js";
import type { Profile } from "../../model/profile.js";
import { liesBesideThreadTrace } from "../../readers/thread-trace.js";
import { defineRule } from "../rule.js";

const TRACE_FORMATS = formatsWhere(({ conventions }) => conventions);

/** How readers note records that go into no table, such as the samples of `--spm`. */
const UNREAD_RECORDS = /^(buffer|callback)_records\.\w+$|^streamed counter/;

function hasThreadTrace(profile: Profile): boolean {
  return (
    profile.tables("saved_file").some((table) => table.column("type")?.distinct().has("thread_trace")) ||
    profile.files.some((file) => traitsOf(file).conventions === "sdk" && liesBesideThreadTrace(file.path))
  );
}

export const hasRecords = defineRule({
  id: "structure/has-records",
  description: "The run has at least one trace or counter record.",
  severity: "warning",
  hint: "Ask the profiler for something to record, such as --kernel-trace or --pmc, and see that the program used the GPU.",
  undermines: [],
  formats: TRACE_FORMATS,
  check(context) {
    const files = context.profile.files.filter((file) => TRACE_FORMATS.includes(file.format));
    const hasAny = context.profile.tables(...RECORD_DOMAINS).length > 0;
    if (!hasAny && files.some(whyUnread)) return;
    if (!hasAny && hasThreadTrace(context.profile)) {
      context.skip(
        "this is a thread-trace run, whose records are in .att files, which are not checked",
        "a thread trace (.att) is not read; profile with --kernel-trace to have the kernels checked",
      );
      return;
    }
    if (!hasAny && files.some(({ unchecked }) => unchecked.some((what) => UNREAD_RECORDS.test(what)))) {
      context.skip("its records are of kinds that are not checked");
      return;
    }
    if (!hasAny && context.profile.files.some(({ isRepeat }) => isRepeat)) {
      context.skip("it is an empty pass of a workload, which passes/complete reports");
      return;
    }
    context.examine(files.length);
    if (hasAny || files.length === 0) return;
    if (files.some((file) => traitsOf(file).conventions !== "sdk"))
      context.hint(
        "See that the program used the GPU while it was profiled, and that no filter left everything out.",
      );
    context.report({
      message: "the run has no trace or counter record",
      at: files.map(({ name }) => ({ file: name })),
    });
    context.summarize("there is next to nothing to check");
  },
});
