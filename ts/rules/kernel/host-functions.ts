import { withoutKdSuffix } from "../../model/kinds.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import { quote } from "../../support/wording.js";
import { defineRule } from "../rule.js";

export const hostFunctions = defineRule({
  id: "kernel/host-functions",
  description:
    "Each host function names an existing kernel and code object, and has that kernel's truncated name.",
  hint: "The tables of symbols and of host functions may be from different runs.",
  undermines: [],
  needs: ["host_function"],
  formats: ["json"],
  check(context) {
    context.skip("the run has no host functions");
    for (const table of context.tables()) {
      const source = context.profile.sourceOf(table);
      const symbols = source.table("kernel_symbol");
      const [kernelIds, symbolIds] = [table.column("kernel_id"), symbols?.column("kernel_id")];
      const codeObjects = source.table("code_object")?.column("code_object_id")?.distinct();
      for (let row = 0; row < table.length && kernelIds; row++) {
        if (!table.cell("host_function_id", row)) continue;
        context.examine(1);
        const at = { table, row };
        const symbol = symbolIds && kernelIds.get(row) ? indexOf(symbolIds).first([kernelIds], row) : NO_ROW;
        const codeObject = table.cell("code_object_id", row);
        if (symbol === NO_ROW) {
          context.report({ message: `no kernel symbol has its kernel id, ${kernelIds.get(row)}`, at });
        } else if (!codeObject || !codeObjects?.has(codeObject)) {
          context.report({ message: `no code object has its id, ${codeObject}`, at });
        } else {
          const [own = "", theirs = ""] = [
            table.cell("truncated_name", row),
            symbols!.cell("truncated_name", symbol),
          ];
          // A C name is not demangled, so its symbol keeps the suffix.
          if (own === withoutKdSuffix(theirs) || own === theirs) continue;
          const message = `its truncated name is ${quote(own)}, and its kernel's ${quote(theirs)}`;
          context.report({ message, at: [at, { table: symbols!, row: symbol }] });
        }
      }
    }
  },
});
