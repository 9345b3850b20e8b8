import * as z from "zod/mini";
import type { Int } from "../../model/int.js";
import type { Profile } from "../../model/profile.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import type { RuleContext } from "../rule.js";

export const architectureOptions = z.strictObject({
  architecture: z
    .optional(z.string().check(z.regex(/^gfx[\da-f]+$/)))
    .check(
      z.describe(
        "The GPU that was sampled, such as `gfx942` or `gfx9`, for a run that does not list its agents.",
      ),
    ),
});

type Options = z.infer<typeof architectureOptions>;

const isGfx9 = (name: string | undefined) => /^gfx9/.test(name ?? "");

/** Which samples were taken on gfx9. On a machine with other GPUs too, a CSV's sample goes by its dispatch. */
function onGfx9(samples: Table, profile: Profile, { architecture }: Options): (row: number) => boolean {
  const agents = profile.companion(samples, "agent");
  if (!agents) return () => isGfx9(architecture);
  const gpus = [...Array(agents.length).keys()].filter((row) => agents.cell("agent_type", row) === "GPU");
  const ids = new Set<Int | undefined>(
    gpus.filter((row) => isGfx9(agents.cell("name", row))).map((row) => agents.cell("logical_node_id", row)),
  );
  if (ids.size === 0 || ids.size === gpus.length) return () => ids.size > 0;
  const kernels = profile.companion(samples, "kernel_dispatch");
  const [own, dispatches, kernelIds] = [
    samples.column("agent"),
    samples.column("dispatch_id"),
    kernels?.column("dispatch_id"),
  ];
  return (row) => {
    if (own) return ids.has(own.get(row));
    const kernel = dispatches && kernelIds ? indexOf(kernelIds).first([dispatches], row) : NO_ROW;
    return kernel !== NO_ROW && ids.has(kernels!.cell("agent", kernel));
  };
}

/** Judges the stochastic samples of gfx9. A judge returns null for a sample that it knows nothing about. */
export function scanGfx9(
  context: RuleContext<Options>,
  judgeFor: (table: Table) => ((row: number) => string | undefined | null) | undefined,
): void {
  context.skip("no stochastic sample is known to be from gfx9; the option `architecture` can say so");
  for (const table of context.tables()) {
    const [judge, applies] = [judgeFor(table), onGfx9(table, context.profile, context.options)];
    for (let row = 0; judge && row < table.length; row++) {
      const message = applies(row) ? judge(row) : null;
      if (message !== null) context.examine(1);
      if (message) context.report({ message, at: { table, row } });
    }
  }
}
