import { plain } from "../../reporters/plain.js";
import { aligned, type Line, LOG_WIDTH, renderLines, type TextStyle } from "../../reporters/terminal.js";
import { verdictWord } from "../../reporters/verdicts.js";
import { tellApart } from "../../support/tell-apart.js";
import { shorten } from "../../support/wording.js";
import { excerpt, isFigure, type Sheet, type SheetTable } from "./sheet.js";

const COLOURS = { failed: "red", warned: "yellow", passed: "green" } as const;
const SHORTEST_NAME = 24;

function tableLines(table: SheetTable, style?: TextStyle): Line[] {
  const { width = LOG_WIDTH, detail } = style ?? {};
  const isVerbose = detail === "verbose";
  const { columns, subject, rows, more } = excerpt(table, isVerbose ? Infinity : table.shown);
  const [heading, ...starts] = aligned(
    [columns, ...rows.map(({ cells }) => cells.map((cell) => plain(shorten(cell))))].map((cells) => [
      ...cells,
      "|",
    ]),
    (column) => isFigure(columns[column]),
  ).map((line) => line.slice(0, -1));
  const room = isVerbose ? Infinity : Math.max(SHORTEST_NAME, width - heading!.length);
  const short = tellApart(
    table.rows.map(({ name }) => name),
    room,
  );
  const lines = rows.flatMap(({ name, cells, detail, tone }, index): Line[] => [
    {
      text: starts[index] + short(name),
      isPath: true,
      ...(tone && { colour: COLOURS[tone], coloured: cells[0]!.length }),
    },
    ...(detail ? [{ text: `  ${detail}`, colour: "cyan", width } as const] : []),
  ]);
  // Only the command gives a style, and only it has the flag.
  const rest: Line[] = more ? [{ text: style ? `${more}; --verbose lists all` : more, colour: "dim" }] : [];
  return [{ text: heading + subject, colour: "dim", isPath: true }, ...lines, ...rest, { text: "" }];
}

/** What was measured, and then the verdict, which a log shows last. */
function closingText({ facts, headline, ok }: Sheet, style?: TextStyle): string {
  const word = ok === undefined ? "" : verdictWord(ok);
  const verdict: Line = word
    ? { text: `${word} ${headline}`, colour: ok ? "green" : "red", coloured: word.length }
    : { text: headline };
  const lines = aligned(facts).map((text) => ({ text, width: LOG_WIDTH }));
  return `${renderLines([...lines, verdict], style)}\n`;
}

export function sheetText(sheet: Sheet, style?: TextStyle): string {
  const tables = sheet.tables.map((table) => `${renderLines(tableLines(table, style), style)}\n`);
  return tables.join("") + closingText(sheet, style);
}
