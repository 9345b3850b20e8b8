import type { Row } from "../../model/table.js";
import { showCell } from "../../support/wording.js";
import { defineRule } from "../rule.js";

export const tablesAgree = defineRule({
  id: "sdk/tables-agree",
  description:
    "The name tables of callbacks and of buffer records list the same operations for a kind that both have.",
  hint: "An operation was added to only one of the SDK's two enumerations.",

  formats: ["sdk-json"],
  check(context) {
    const kinds = {
      buffer: new Map<string | undefined, Row[]>(),
      callback: new Map<string | undefined, Row[]>(),
    };
    for (const table of context.tables("operation")) {
      for (let row = 0; row < table.length; row++) {
        const ofKind = kinds[table.cell("tracing", row) as keyof typeof kinds];
        if (!ofKind.get(table.cell("kind", row))?.push({ table, row }))
          ofKind.set(table.cell("kind", row), [{ table, row }]);
      }
    }
    const nameOf = (entry: Row | undefined) => entry?.table.cell("name", entry.row);
    for (const [kind, buffered] of kinds.buffer) {
      const called = kinds.callback.get(kind);
      if (!called) continue;
      const length = Math.max(buffered.length, called.length);
      const odd = [...Array(length).keys()].find(
        (index) => nameOf(buffered[index]) !== nameOf(called[index]),
      );
      context.examine(length);
      if (odd === undefined) continue;
      context.report({
        message: `operation ${odd} of ${kind} is ${showCell(nameOf(buffered[odd]))} for buffer records and ${showCell(nameOf(called[odd]))} for callbacks`,
        at: [buffered[0]!, called[0]!].map(({ table, row }) => table.locate(row)),
      });
    }
  },
});
