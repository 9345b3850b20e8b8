import { count } from "../../support/wording.js";
import { spmRule } from "./shared.js";

export const files = spmRule({
  id: "spm/files",
  description: "An SPM dump has one buffer file for each XCC of its descriptor.",
  hint: "Copy the whole folder: the totals of a missing XCC are left out.",
  judge({ buffers, surplusFiles }, { examine, report }) {
    examine(buffers.length);
    const xccs = count(buffers.length, "XCC");
    for (const file of surplusFiles) {
      const message = `left out, as the descriptor has only ${xccs}; is it from another run?`;
      report({ message, severity: "warning", at: { file, offset: 0 } });
    }
    for (const { file, exists } of buffers) {
      if (!exists) report({ message: `missing, though the descriptor has ${xccs}`, at: { file, offset: 0 } });
    }
  },
});
