import { TRACED_DOMAINS } from "../../model/domains/index.js";
import { SDK_FORMATS, traitsOf } from "../../model/format.js";
import { domainOfKind } from "../../model/kinds.js";
import type { Table } from "../../model/table.js";
import { quote } from "../../support/wording.js";
import { defineRule } from "../rule.js";

/** Where a format gives only an operation's name, the name must at least be of its domain. */
const OPERATION_NAMES: Partial<Record<Table["domain"], RegExp>> = {
  // ROCm 6.2 gives the bare direction.
  memory_copy: /^(MEMORY_COPY_|(HOST|DEVICE)_TO_(HOST|DEVICE)$|NONE$)/,
  memory_allocation: /^MEMORY_ALLOCATION_/,
  scratch_memory: /^SCRATCH_MEMORY_/,
};

export const kindOperation = defineRule({
  id: "structure/kind-operation",
  description:
    "Kind and operation resolve to names, and the kind belongs to the array or file that holds the record.",
  hint: "The numbers of kinds and operations change between releases, so records cannot be moved from one file into another.",
  needs: TRACED_DOMAINS,
  formats: SDK_FORMATS,
  dependsOn: ["structure/sections"],
  check(context) {
    for (const table of context.tables()) {
      const isNumbered = traitsOf(table.file).numbersOperations;
      const [kinds, operations] = [table.column("kind"), table.column("operation")];
      if (!isNumbered && !kinds) continue;
      const pattern = OPERATION_NAMES[table.domain] ?? /./s;
      const isForeignKind = kinds?.map((kind) => domainOfKind(kind) !== table.domain);
      const isForeignOperation = operations?.map((name) => !pattern.test(name));
      const hasGaps = isNumbered && [kinds, operations].some((column) => !column || column.hasGaps());
      if (!hasGaps && !isForeignKind?.distinct().has(true) && !isForeignOperation?.distinct().has(true)) {
        context.examine(table.length);
        continue;
      }
      context.scan(table, (row) => {
        const [kind, kindId, operationId] = [
          kinds?.get(row),
          table.cell("kind_id", row),
          table.cell("operation_id", row),
        ];
        if (isNumbered && kindId !== undefined && kind === undefined)
          return `kind ${kindId} is not in the file's name table`;
        if (isForeignKind?.get(row)) return `kind ${quote(kind!)} does not belong in ${table.domain}`;
        if (isForeignOperation?.get(row))
          return `${quote(operations!.get(row)!)} is no operation of ${table.domain}`;
        const isUnnamed =
          isNumbered && kind !== undefined && operationId !== undefined && !operations?.get(row);
        return isUnnamed ? `${kind} has no operation ${operationId} in the file's name table` : undefined;
      });
    }
  },
});
