import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import type { Dump } from "../../counters/spm/decode.js";
import { DESCRIPTOR_NAME } from "../../counters/spm/names.js";
import type { Profile } from "../../model/profile.js";
import { defineRule, type Rule, type RuleContext } from "../rule.js";
import { oncePerRun } from "../shared/once-per-run.js";

const options = z.object({
  descriptor: z.optional(z.string()),
  events: z.optional(z.union([z.string(), z.array(z.string())])),
});

/** The `spm` command adds the dump that it has decoded. */
export type DumpOptions = z.infer<typeof options> & { dump?: Dump };

export const NO_DESCRIPTOR = `there is no ${DESCRIPTOR_NAME} beside the dump, and no \`descriptor\` option`;

export const firstFile = ({ files }: Profile) => files.find(({ format }) => format === "spm")!;

/** The reader cannot decode a dump, as the descriptor may be an option of these rules. */
const decoded = oncePerRun(async (profile, given: DumpOptions) => {
  const folder = dirname(firstFile(profile).path);
  if (given.descriptor === undefined && !existsSync(join(folder, DESCRIPTOR_NAME))) return undefined;
  const { openDump, sumDump } = await import("../../counters/spm/decode.js");
  return sumDump(openDump(folder, given));
});

interface DumpRule extends Pick<Rule, "id" | "description" | "hint" | "severity" | "dependsOn"> {
  judge(dump: Dump, context: RuleContext): void;
  withoutDescriptor?(context: RuleContext): void;
}

export function spmRule({ judge, withoutDescriptor, ...rule }: DumpRule): Rule<DumpOptions> {
  return defineRule<DumpOptions>({
    dependsOn: ["spm/descriptor"],
    ...rule,
    options,
    needs: ["spm_file"],
    undermines: ["counters"],
    async check(context) {
      const dump = context.options.dump ?? (await decoded(context.profile, context.options));
      if (!dump) return withoutDescriptor ? withoutDescriptor(context) : context.skip(NO_DESCRIPTOR);
      context.skip(dump.layout ? "the dump has no samples" : "the descriptor cannot be used");
      judge(dump, context);
    },
  });
}
