import { stripVTControlCharacters } from "node:util";
import type { ColumnName } from "../../model/domains/index.js";
import type { TableData } from "../../model/table.js";
import { type Cells, TableBuilder } from "../../model/table-builder.js";
import { quote } from "../../support/wording.js";
import { parseDecimal, parseInteger, precisionOf } from "../csv/cells.js";
import { DamagedFile, type Reading } from "../reader.js";
import { eachLine } from "./lines.js";

const TITLE = /^\s*(\w+?)_SUMMARY(_BY_RANK)?:\s*$/i;
const HEADINGS = /\w+ \(\w+\)|\S+/g;

const EXACT = new Map<string, ColumnName>([
  ["calls", "calls"],
  ["duration (nsec)", "total"],
  ["min (nsec)", "min"],
  ["max (nsec)", "max"],
]);
const ROUNDED = new Map<string, "mean" | "percentage" | "stddev">([
  ["average (nsec)", "mean"],
  ["percent (inc)", "percentage"],
  ["std_dev", "stddev"],
]);

/** What pandas prints for the deviation of a single call. */
const NO_VALUE = /^(nan|none)$/i;

/** One titled table. Its cells are set apart by spaces alone, so the figures are counted from the right. */
class Section {
  /** By rank, each process has a table of its own, whose percentages make 100. */
  readonly builders = new Map<string, TableBuilder>();
  private leading = 0;
  private figures: string[] | undefined;
  isComplete = true;

  constructor(
    private readonly subject: string,
    readonly line: number,
  ) {}

  get hasHeader(): boolean {
    return this.figures !== undefined;
  }

  /** Says whether it is a header. */
  readHeader(text: string): boolean {
    const headings: string[] = text.toLowerCase().replace(/\s+/g, " ").match(HEADINGS) ?? [];
    this.leading = headings.indexOf("name");
    this.figures = headings.slice(this.leading + 1);
    return this.leading >= 0 && headings.includes("calls") && headings.includes("duration (nsec)");
  }

  /** Returns what is wrong with the row, if anything. */
  add(words: string[], text: string, line: number): string | undefined {
    const figures = this.figures!;
    if (words.length < this.leading + figures.length)
      return `the row does not have ${figures.length} figures`;
    const cells: Cells = { group: this.subject };
    for (const [index, word] of words.slice(-figures.length).entries()) {
      const heading = figures[index]!;
      const [exact, rounded] = [EXACT.get(heading), ROUNDED.get(heading)];
      if ((!exact && !rounded) || (rounded !== "mean" && !exact && NO_VALUE.test(word))) continue;
      const value = exact ? parseInteger(word) : parseDecimal(word, ",");
      if (!Number.isFinite(Number(value))) return `${heading.toUpperCase()} is ${quote(word)}, not a number`;
      // The table of domains adds up the means and the deviations of the others, which makes them neither.
      if (this.subject === "DOMAIN" && rounded && rounded !== "percentage") continue;
      cells[exact ?? rounded!] = value;
      if (rounded) cells[`${rounded}_precision`] = precisionOf(word);
    }
    // Cut from the text, as names may differ only in their spaces.
    let name = text.trim();
    for (const word of words.slice(-figures.length).reverse()) name = name.slice(0, -word.length).trimEnd();
    const process = words.slice(0, this.leading);
    for (const word of process) name = name.slice(word.length).trimStart();
    const key = process.join(" ");
    if (!this.builders.has(key)) this.builders.set(key, new TableBuilder("statistic", { by: "line" }));
    this.builders.get(key)!.addRow({ ...cells, name }, line);
    return undefined;
  }
}

/** The tool's own remarks stand between the tables, and have few numbers or none. */
function isRow(words: readonly string[]): boolean {
  return words.slice(-7).filter((word) => /^-?\d[\d.e+-]*$/i.test(word)).length >= 3;
}

/** What `rocpd summary` prints. It may be of many databases or of a time window, so it is tied to no records. */
export async function readRocpdSummary(reading: Reading): Promise<TableData[][]> {
  const sections: Section[] = [];
  let open: Section | undefined;
  await eachLine(reading, (written, line, isCut) => {
    const text = stripVTControlCharacters(written);
    const title = TITLE.exec(text);
    const words = text.trim().split(/\s+/);
    if (title) {
      open = new Section(title[1]!.toUpperCase(), line);
      sections.push(open);
    } else if (!open || words[0] === "") {
      return;
    } else if (!open.hasHeader) {
      if (open.readHeader(text)) return;
      const cause = isCut
        ? "truncated: the file ends in a header"
        : "malformed: this is not the header of a summary";
      throw new DamagedFile(cause, { line });
    } else if (isRow(words)) {
      const fault = open.add(words, text, line);
      if (!fault) return;
      if (isCut) throw new DamagedFile("truncated: the file ends in the middle of a row", { line });
      reading.problems.add("bad-row", fault, { line });
      open.isComplete = false;
    } else {
      open = undefined;
    }
  });
  const empty = sections.find(({ builders, isComplete }) => builders.size === 0 && isComplete);
  if (empty) throw new DamagedFile("truncated: this table has no rows", { line: empty.line });
  if (sections.length === 0) throw new DamagedFile("malformed: it has no title of a summary", { line: 1 });
  return [
    sections.flatMap(({ builders, isComplete }) =>
      Array.from(builders.values(), (builder) => ({ ...builder.finish(), complete: isComplete })),
    ),
  ];
}
