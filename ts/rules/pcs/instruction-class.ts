import { list, quote } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { classOf, WAVE_WAITS, withoutPrefix } from "./classes.js";
import { architectureOptions, scanGfx9 } from "./gfx9.js";

export const instructionClass = defineRule({
  id: "pcs/instruction-class",
  description:
    "On gfx9, a stochastic sample's type, or the reason why it was not issued, fits its instruction.",
  hint: "The sample's address may have been matched with the wrong instruction.",
  undermines: [],
  options: architectureOptions,
  needs: ["pc_sample_stochastic"],
  check(context) {
    scanGfx9(context, (table) => {
      const [classes, issued] = [table.column("instruction")?.map(classOf), table.column("wave_issued")];
      const [types, reasons] = (["instruction_type", "stall_reason"] as const).map((name) =>
        table.column(name)?.map(withoutPrefix),
      );
      return (row) => {
        const [known, wasIssued] = [classes?.get(row), issued?.get(row)];
        const found = (wasIssued ? types : reasons)?.get(row);
        if (!known || wasIssued === undefined || found === undefined) return null;
        if (!wasIssued && WAVE_WAITS.includes(found)) return null;
        const allowed = wasIssued ? known.types : known.reasons;
        if (allowed.includes(found)) return undefined;
        const instruction = quote(table.cell("instruction", row)!);
        if (!wasIssued) return `${instruction} stalls on ${found}, but can only on ${list(allowed, "or")}`;
        return `${instruction} was issued as ${found}, but ${allowed.length > 0 ? `is of type ${list(allowed, "or")}` : "never is issued"}`;
      };
    });
  },
});
