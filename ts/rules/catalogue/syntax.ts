import { CONSTANTS } from "../../counters/catalogue/constants.js";
import type { Definition } from "../../counters/catalogue/file.js";
import { CatalogueError, ExpressionError } from "../../counters/errors.js";
import { quote } from "../../support/wording.js";
import { lintRule } from "./shared/lint.js";

const MAX_EVENT = 2n ** 64n - 1n;
/** A record keeps its counter's id in 16 bits. */
const MAX_IDS = 65_536;

/** What keeps the profiler from using a definition, apart from its expression. */
export function fieldFault({ name, block, event, expression }: Definition): string | undefined {
  if (!/^[A-Za-z_]\w*$/.test(name)) return `the name ${quote(name)} is not made of letters, digits and _`;
  if (expression) return undefined;
  if (!block && !event) return "has neither an expression nor a block and an event";
  if (!block) return "has an event but no block";
  if (!event) return "has a block but no event";
  if (/^\d{1,20}$/.test(event) && BigInt(event) <= MAX_EVENT) return undefined;
  return `the event ${quote(event)} is not a decimal number of at most 64 bits`;
}

export const syntax = lintRule({
  id: "catalogue/syntax",
  description: "Every counter of a catalogue has a block and an event, or an expression that parses.",
  hint: "`rocprof-check counters eval` tries an expression by itself.",
  judge(scope, fault) {
    for (const definition of scope.all.filter(({ isConstant }) => !isConstant)) {
      const { expression, event } = definition;
      const message = fieldFault(definition);
      if (message) fault(definition, message);
      else if (expression && event)
        fault(definition, "has an expression, so its event is ignored", { severity: "warning" });
      const tree = scope.treeOf(definition);
      if (tree instanceof ExpressionError) fault(definition, tree.message);
    }
  },
  judgeFiles(whole) {
    if (whole instanceof CatalogueError) return [{ message: whole.reason, at: [whole.location] }];
    const { files, rows, catalogue } = whole;
    const violations = files.flatMap(({ faults }) =>
      faults.map(({ message, locations: at }) => ({ message, at })),
    );
    const at = [{ file: files[0]!.input.name }];
    if (rows.length === 0) violations.push({ message: "no counter is defined for any architecture", at });
    const ids = rows.length + catalogue.architectures.length * CONSTANTS.sdk.length;
    if (catalogue.dialect === "sdk" && ids > MAX_IDS)
      violations.push({ message: `needs ${ids} ids; the profiler has ${MAX_IDS}`, at });
    return violations;
  },
});
