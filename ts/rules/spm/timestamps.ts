import { spmRule } from "./shared.js";

export const timestamps = spmRule({
  id: "spm/timestamps",
  description: "The timestamps of an SPM buffer never go backwards.",
  hint: "The buffer wrapped, or the descriptor is from another run. Totals are partial.",
  judge({ buffers }, { examine, report }) {
    for (const { file, samples, backward } of buffers) {
      examine(samples);
      if (!backward) continue;
      const { offset, timestamp, previous } = backward;
      const message = `Invalid timestamp ${timestamp} (last timestamp ${previous}): time goes backwards`;
      report({ message, at: { file, offset } });
    }
  },
});
