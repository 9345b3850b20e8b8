import { describeRecord } from "../../model/describe.js";
import type { Profile } from "../../model/profile.js";
import type { Row, Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { CallFinder } from "../shared/calls.js";
import { conflict } from "../shared/conflict.js";
import { tablesWith } from "../shared/tables.js";

const [TO_DEVICE, TO_HOST] = ["HOST_TO_DEVICE", "DEVICE_TO_HOST"];

/** Pinned and managed memory can count as either side, so only the opposite direction is ruled out. */
function directionRuledOutBy(call: string): string | undefined {
  if (call.startsWith("hipMemcpyHtoD")) return TO_HOST;
  return call.startsWith("hipMemcpyDtoH") ? TO_DEVICE : undefined;
}

/** With HSA traced too, a copy has the id of an HSA call, and the HIP call is that one's ancestor. */
function hipCallFinder(copies: Table, profile: Profile): (row: number) => Row | undefined {
  const calls = new CallFinder(profile, copies, copies.column("correlation_id")!);
  const hsa = profile.companion(copies, "hsa_api");
  const ancestorIds = hsa?.column("ancestor_id");
  const ancestors = hsa && ancestorIds && new CallFinder(profile, hsa, ancestorIds);
  return (row) => {
    const call = calls.find(row);
    return call && call.table === hsa ? ancestors?.find(call.row) : call;
  };
}

export const directionCall = defineRule({
  id: "copy/direction-call",
  description: "A copy does not go against the direction that the name of its HIP call states.",
  severity: "warning",
  hint: "The runtime told the profiler the wrong agents, or the program swapped its pointers. Do not sum copies by direction.",
  undermines: [],
  needs: ["memory_copy"],
  dependsOn: ["cross/same-run"],
  yieldsTo: ["cross/records", "copy/direction-agents", "corr/api-unique"],
  check(context) {
    const { profile } = context;
    context.skip("no copy has a call whose name states a direction");
    for (const table of tablesWith(profile, "memory_copy", "name", "correlation_id")) {
      const hip = profile.companion(table, "hip_api");
      const ruledOut = hip?.column("name")?.map(directionRuledOutBy);
      if (!ruledOut?.distinct().size) continue;
      const callOf = hipCallFinder(table, profile);
      for (let row = 0; row < table.length; row++) {
        const call = callOf(row);
        const direction = call && call.table === hip ? ruledOut.get(call.row) : undefined;
        if (!call || !direction) continue;
        context.examine(1);
        if (table.cell("name", row)?.endsWith(direction))
          context.report(conflict(`it goes against its call, ${describeRecord(call)}`, { table, row }, call));
      }
    }
  },
});
