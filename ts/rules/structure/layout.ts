import * as z from "zod/mini";
import type { Format } from "../../model/format.js";
import type { Source } from "../../model/profile.js";
import { list } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { ADDED_FIELDS, ADDED_SECTIONS, isSince, releaseSchema } from "./releases.js";

/** HIP finds the kernel of these calls by its host function. Other launches, and HSA's, need none. */
const USES_HOST_FUNCTIONS = ["__hipRegisterFunction", "hipLaunchKernel"];

function judgeSections(
  { options: { release }, report }: RuleContext<{ release: string }>,
  source: Source,
): void {
  const at = { file: source.files[0]!.name };
  const lacking = ADDED_SECTIONS.filter(
    ([since, domain]) => isSince(release, since) && !source.tables.some((table) => table.domain === domain),
  );
  for (const [, , path] of lacking) report({ message: `it lacks ${path}, which ROCm ${release} writes`, at });
  const functions = source.tables.find(({ domain }) => domain === "host_function");
  const calls = source.table("hip_api")?.column("operation")?.distinct();
  const user = USES_HOST_FUNCTIONS.find((name) => calls?.has(name));
  // Slot 0 is a placeholder.
  if (user && functions && !functions.column("host_function_id")?.bounds()?.max)
    report({ message: `host_functions is empty, although the run calls ${user}`, at });
}

export const layout = defineRule({
  id: "structure/layout",
  description:
    "JSON, CSV and Perfetto files have every column and section that the given release of rocprofv3 writes.",
  hint: "The writer has dropped it, or the files are of an older release than `layout` names.",
  undermines: [],
  offByDefault: true,
  options: z.object({
    release: releaseSchema.check(z.describe("The setting `layout` gives it, and turns the rule on.")),
  }),
  formats: Object.keys(ADDED_FIELDS) as Format[],
  check(context) {
    const { release } = context.options;
    context.skip("the run has no JSON, CSV or Perfetto file that rocprofv3 wrote itself");
    for (const source of context.profile.sources) {
      const added = ADDED_FIELDS[source.format];
      if (!added || source.converted) continue;
      if (source.format === "json") judgeSections(context, source);
      for (const table of source.tables.filter(({ length }) => length > 0)) {
        context.examine(table.length);
        const lacking = added
          .filter(([since, domains]) => isSince(release, since) && domains.includes(table.domain))
          .flatMap(([, , fields]) => Object.entries(fields))
          .filter(([, column]) => !table.stores(column))
          .map(([name]) => name);
        const message = `its ${table.domain} records lack ${list(lacking)}, which ROCm ${release} writes`;
        if (lacking.length > 0) context.report({ message, at: { file: table.file.name } });
      }
    }
  },
});
