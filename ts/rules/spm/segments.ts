import { spmRule } from "./shared.js";

export const segments = spmRule({
  id: "spm/segments",
  description: "Each SPM buffer is a whole number of segments.",
  hint: "The file was copied before it was flushed, or the descriptor is from another run. Totals are partial.",
  judge({ buffers, layout }, { examine, report }) {
    for (const { file, samples, cut } of buffers) {
      examine(samples);
      if (!cut) continue;
      const message = `Incomplete segment ${cut.bytes} < ${layout!.segmentBytes}: the file is truncated`;
      report({ message, at: { file, offset: cut.offset } });
    }
  },
});
