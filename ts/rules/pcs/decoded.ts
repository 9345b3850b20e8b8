import { SAMPLE_DOMAINS } from "../../model/domains/sampling.js";
import type { Table } from "../../model/table.js";
import { quote } from "../../support/wording.js";
import { defineRule } from "../rule.js";

const UNDECODED = -1;

function judgeIndex(table: Table): (row: number) => string | undefined {
  const [indexes, objects] = [table.column("instruction_index"), table.column("code_object_id")];
  const [instructions, comments] = [table.column("instruction"), table.column("comment")];
  return (row) => {
    const [index, object] = [indexes?.get(row), objects?.get(row)];
    if (index === undefined || object === undefined) return undefined;
    if ((index === UNDECODED) !== (object === 0))
      return `its inst_index is ${index}, but its code object id is ${object}`;
    const lacking =
      instructions?.get(row) === undefined ? "instructions" : comments?.get(row) === undefined && "comments";
    return lacking ? `its inst_index, ${index}, is outside strings.pc_sample_${lacking}` : undefined;
  };
}

/** The CSV has no index, and says in the comment that a sample was not decoded. */
function judgeText(table: Table): (row: number) => string | undefined {
  const instructions = table.column("instruction");
  const isUndecoded = table
    .column("comment")
    ?.map((comment) => comment.startsWith("Unrecognized code object id"));
  return (row) => {
    const instruction = instructions?.get(row);
    if (instruction === undefined || (instruction === "") === (isUndecoded?.get(row) ?? false))
      return undefined;
    return instruction === ""
      ? "it has no instruction, and its comment does not say that its code object is unknown"
      : `its code object is unknown, yet it has the instruction ${quote(instruction)}`;
  };
}

export const decoded = defineRule({
  id: "pcs/decoded",
  description: "A PC sample has an instruction and a comment exactly when its code object is known.",
  hint: "The profiler decodes a sample only while its code object is loaded.",
  undermines: [],
  needs: SAMPLE_DOMAINS,
  check(context) {
    for (const table of context.tables())
      context.scan(table, (table.column("instruction_index") ? judgeIndex : judgeText)(table));
  },
});
