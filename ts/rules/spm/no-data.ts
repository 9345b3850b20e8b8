import { count } from "../../support/wording.js";
import { spmRule } from "./shared.js";

export const noData = spmRule({
  id: "spm/no-data",
  description: "No word of an SPM event is 0xFFFF, which stands for no data.",
  severity: "warning",
  hint: "A true count of 65535 looks the same. Either way the word adds nothing to the totals.",
  judge({ buffers, events, layout }, { examine, report }) {
    for (const { file, samples, noData, firstGaps } of buffers) {
      examine(samples);
      noData.forEach((gaps, event) => {
        const words = count(samples * layout!.words[event]!.length, "word");
        const message = `${events[event]} has no data (0xFFFF) in ${gaps} of ${words}`;
        if (gaps > 0) report({ message, at: { file, offset: firstGaps[event]! } });
      });
    }
  },
});
