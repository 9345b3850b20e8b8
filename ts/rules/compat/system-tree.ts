import type { SystemNode } from "../../readers/otf2/archive.js";
import { quote } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { readableFiles } from "../shared/problems.js";

export const systemTree = defineRule({
  id: "compat/system-tree",
  description:
    "An OTF2 archive has events on a system tree node of AMD's, and each such node is an accelerator.",
  hint: "Older writers give their nodes no domain, so viewers do not take them for GPUs.",
  undermines: [],
  offByDefault: true,
  formats: ["otf2"],
  check(context) {
    for (const { name: file, content } of readableFiles(context, ["otf2"])) {
      context.examine(1);
      const devices = (content as SystemNode[]).filter(({ className }) => className.includes("AMD"));
      if (devices.length === 0)
        context.report({ message: "no node with events has AMD in its class", at: { file } });
      for (const { name, isAccelerator } of devices)
        if (!isAccelerator)
          context.report({
            message: `the node ${quote(name)} lacks the domain ACCELERATOR_DEVICE`,
            at: { file },
          });
    }
  },
});
