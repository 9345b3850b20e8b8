import { SDK_FORMATS } from "../../model/format.js";
import { isAllocation, isFree } from "../../model/kinds.js";
import { defineRule } from "../rule.js";
import { isZeroFilled } from "../shared/columns.js";

export const fields = defineRule({
  id: "scratch/fields",
  description: "The queue id is above 0 and, where a size is recorded, a free has 0 and an allocation more.",
  hint: "The file was edited after the run, or the profiler has a defect.",
  undermines: [],
  needs: ["scratch_memory"],
  formats: SDK_FORMATS,
  check(context) {
    for (const table of context.tables()) {
      const hasSizes = !isZeroFilled(table, "bytes");
      context.scan(table, (row) => {
        const [queue, operation = "", bytes] = [
          table.cell("queue", row),
          table.cell("operation", row),
          table.cell("bytes", row),
        ];
        if (queue !== undefined && queue <= 0) return `the queue id is ${queue}, and must be above 0`;
        if (bytes === undefined || !hasSizes) return undefined;
        if (isFree(operation) && bytes !== 0) return `a free has size ${bytes}, not 0`;
        return isAllocation(operation) && bytes <= 0 ? `an allocation has size ${bytes}` : undefined;
      });
    }
  },
});
