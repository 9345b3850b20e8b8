import { defineRule } from "../rule.js";
import { expecting, type RocpdOptions, rocpdOptions } from "./options.js";

export const rocpd = defineRule<RocpdOptions>({
  id: "validate/rocpd",
  description: "A database satisfies the given rule files, as `validate-rocpd` judges them.",
  options: rocpdOptions.check(expecting("validationRules")),
  formats: ["rocpd"],
  async check(context) {
    const { loadTableRules } = await import("./rocpd-rules.js");
    const { judgeDatabase } = await import("./database.js");
    for (const file of context.profile.files) {
      // A schema that is too new for the reader can still be queried.
      const rules = file.format === "rocpd" && !file.problems.damaged && (await loadTableRules(context));
      if (rules) await judgeDatabase(context, file, rules);
    }
  },
});
