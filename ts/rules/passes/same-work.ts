import * as z from "zod/mini";
import { linedUpCounter } from "../../model/passes/merged-table.js";
import { defineRule } from "../rule.js";
import { toleratedShare } from "../shared/tolerance.js";
import { nameOf, passesOf, whyNoMerge } from "./shared/context.js";

/** Waves and instructions follow from the code and its input. Cycles, hits and misses change with every execution. */
const COUNTS_WORK = /^(SQ_WAVES(_sum)?|SQ_INSTS(_\w+)?|Wavefronts)$/;

export const sameWork = defineRule({
  id: "passes/same-work",
  description: "Waves and instructions that two passes count come out alike.",
  severity: "warning",
  hint: "The kernel's work depends on its data or on timing, or other work shared the GPU. Take ratios only of counters from one pass.",
  undermines: ["counters"],
  options: z.object({
    tolerance: toleratedShare(
      0.1,
      "The share by which two counts may differ. It leaves room for loops that wait.",
    ),
  }),
  acrossPasses: true,
  dependsOn: ["passes/joined"],
  check(context) {
    const profile = passesOf(context);
    context.skip(whyNoMerge(profile) ?? "no two passes count the same waves or instructions");
    for (const { lineup, sources, length } of profile.merged) {
      for (const pass of lineup.passes) {
        for (const name of pass.counters) {
          const first = COUNTS_WORK.test(name) ? sources.get(name) : undefined;
          const isCopy = lineup.joined.includes(pass) && first && lineup.isJoinedIn(first.pass);
          if (!first || first.pass === pass || isCopy) continue;
          const second = linedUpCounter(lineup, pass, name);
          context.examine(length);
          for (let row = 0; row < length; row++) {
            const [a, b] = [first.values.get(row) ?? Number.NaN, second.values.get(row) ?? Number.NaN];
            if (!(Math.abs(a - b) > context.options.tolerance * Math.max(a, b))) continue;
            context.report({
              message: `is ${b} in ${nameOf(pass)}, but ${a} in ${nameOf(first.pass)}`,
              at: [second.subject(row), first.subject(row)],
              counters: [name],
            });
          }
        }
      }
    }
  },
});
