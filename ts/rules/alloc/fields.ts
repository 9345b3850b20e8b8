import { SDK_FORMATS } from "../../model/format.js";
import { isAllocation, isFree } from "../../model/kinds.js";
import { quote } from "../../support/wording.js";
import { defineRule } from "../rule.js";

export const fields = defineRule({
  id: "alloc/fields",
  description: "An address is hexadecimal, an allocation names an agent, and a free has size 0.",
  hint: "The columns of this file have changed between releases, and some wrote rows that do not fit their header.",
  undermines: [],
  needs: ["memory_allocation"],
  formats: SDK_FORMATS,
  check(context) {
    for (const table of context.tables().filter((table) => table.column("bytes"))) {
      const badAddresses = table
        .column("address")
        ?.map((text) => (/^0x[\da-f]{1,16}$/i.test(text) ? undefined : text));
      context.scan(table, (row) => {
        const [address, operation = "", bytes] = [
          badAddresses?.get(row),
          table.cell("operation", row),
          table.cell("bytes", row),
        ];
        if (address !== undefined) return `its address, ${quote(address)}, is not hexadecimal`;
        if (isFree(operation) && bytes) return `a free has size ${bytes}, not 0`;
        const lacksAgent =
          isAllocation(operation) && table.complete && table.cell("agent_label", row) === undefined;
        return lacksAgent ? "an allocation names no agent" : undefined;
      });
    }
  },
});
