import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import type { SpmDump } from "../../counters/spm/decode.js";
import type { SpmCheck } from "../../counters/spm/findings.js";
import { DESCRIPTOR_NAME } from "../../counters/spm/names.js";
import type { Profile } from "../../model/profile.js";
import { defineRule, type Rule } from "../rule.js";
import { oncePerRun, reportOwn } from "./shared-findings.js";

const options = z.object({
  descriptor: z.optional(z.string()),
  events: z.optional(z.union([z.string(), z.array(z.string())])),
});

const NO_DESCRIPTOR = `there is no ${DESCRIPTOR_NAME} beside the dump, and no \`descriptor\` option`;

function firstFile({ files }: Profile) {
  return files.find(({ format }) => format === "spm")!;
}

const dumpOf = oncePerRun(async (profile, given: z.infer<typeof options>) => {
  const folder = dirname(firstFile(profile).path);
  if (given.descriptor === undefined && !existsSync(join(folder, DESCRIPTOR_NAME))) return undefined;
  return (await import("../../counters/spm/decode.js")).decodeSpm(folder, given);
});

function spmRule(
  check: SpmCheck,
  examined: (dump: SpmDump) => number,
  texts: Pick<Rule, "description" | "hint" | "severity">,
) {
  const id = `spm/${check}`;
  return defineRule({
    id,
    ...texts,
    options,
    needs: ["spm_file"],
    dependsOn: check === "descriptor" ? [] : ["spm/descriptor"],
    async check(context) {
      const dump = await dumpOf(context);
      if (dump) {
        context.examine(examined(dump));
        context.skip(dump.segmentBytes > 0 ? "the dump has no samples" : "the descriptor cannot be used");
        reportOwn(id, dump.findings, context);
      } else if (check === "descriptor") {
        const at = { file: firstFile(context.profile).name };
        context.report({ message: `nothing was decoded: ${NO_DESCRIPTOR}`, severity: "warning", at });
      } else {
        context.skip(NO_DESCRIPTOR);
      }
    },
  });
}

const samples = (dump: SpmDump) => dump.samples;

export const spmRules = [
  spmRule("descriptor", () => 1, {
    description: "An SPM dump's descriptor is of version 1, and maps each event to a word of the segment.",
    hint: "The descriptor and the events must be those of the run that wrote the dump.",
  }),
  spmRule("files", (dump) => dump.xccs.length, {
    description: "An SPM dump has one buffer file for each XCC of its descriptor.",
    hint: "Copy the whole folder: the totals of a missing XCC are left out.",
  }),
  spmRule("segments", samples, {
    description: "Each SPM buffer is a whole number of segments.",
    hint: "The file was copied before it was flushed, or the descriptor is from another run. Totals are partial.",
  }),
  spmRule("timestamps", samples, {
    description: "The timestamps of an SPM buffer never go backwards.",
    hint: "The buffer wrapped, or the descriptor is from another run. Totals are partial.",
  }),
  spmRule("no-data", samples, {
    description: "No word of an SPM event is 0xFFFF, which stands for no data.",
    severity: "warning",
    hint: "A true count of 65535 looks the same. Either way the word adds nothing to the totals.",
  }),
];
