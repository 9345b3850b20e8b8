import { carriesMessage } from "../../model/kinds.js";
import { defineRule } from "../rule.js";

export const messageResolves = defineRule({
  id: "marker/message-resolves",
  description: "Every mark and range has its message in `strings.marker_api`.",
  hint: "A script that rewrote the JSON may have dropped or renumbered its strings.",
  undermines: [],
  needs: ["marker_api"],
  formats: ["json"],
  dependsOn: ["structure/sections"],
  check(context) {
    for (const markers of context.tables()) {
      const known = context.profile
        .sourceOf(markers)
        .table("marker_message")
        ?.column("correlation_id")
        ?.distinct();
      const needsMessage = markers.column("operation")?.map(carriesMessage);
      context.scan(markers, (row) => {
        const id = markers.cell("correlation_id", row);
        const isLost = needsMessage?.get(row) && id !== undefined && !known?.has(id);
        return isLost
          ? `strings.marker_api has no message for this ${markers.cell("operation", row)}`
          : undefined;
      });
    }
  },
});
