import { folded, heading, inline, labelled, table } from "../../reporters/markdown.js";
import { tellApart } from "../../support/tell-apart.js";
import { excerpt, type Sheet, type SheetTable } from "./sheet.js";

/** A comment on a pull request holds 65,536 characters. */
const MAX_NAME = 120;

function tableOf(whole: SheetTable, isFirst: boolean): string {
  const { title, columns, subject, rows, more } = excerpt(whole, whole.shown);
  const details = rows.some(({ detail }) => detail) ? ["Details"] : [];
  const short = tellApart(
    whole.rows.map(({ name }) => name),
    MAX_NAME,
  );
  const cells = rows.map((row) => [short(row.name), ...row.cells, ...details.map(() => row.detail ?? "")]);
  const text = table([subject, ...columns, ...details], cells, Infinity) + (more && `\n\n… ${more}.`);
  return isFirst ? text : folded(title, text);
}

export function sheetMarkdown({ ok, headline, facts, tables }: Sheet): string {
  const parts = [
    heading(ok),
    inline(headline),
    ...tables.map((one, index) => tableOf(one, index === 0)),
    labelled(facts),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
