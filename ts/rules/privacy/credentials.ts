import { looksLikeCredential } from "../../model/credentials.js";
import { defineRule } from "../rule.js";

export const credentials = defineRule({
  id: "privacy/credentials",
  description: "No environment variable that the profile stores looks like a credential.",
  severity: "warning",
  hint: "Do not share this file. If it was shared, revoke the credential. Profile without it: `env -u NAME COMMAND`.",
  undermines: [],
  needs: ["environment_variable"],
  check(context) {
    for (const table of context.tables()) {
      const reported = new Set<string>();
      context.scan(table, (row) => {
        const name = table.cell("name", row)!;
        if (!looksLikeCredential(name, table.cell("type", row)) || reported.has(name)) return undefined;
        reported.add(name);
        return {
          message: `the file stores the value of ${name}, which looks like a credential`,
          at: table.locate(row),
        };
      });
    }
  },
});
