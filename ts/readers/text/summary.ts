import { toInt } from "../../model/int.js";
import { domainOfKind } from "../../model/kinds.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { quote } from "../../support/wording.js";
import { parseDecimal, parseInteger, precisionOf } from "../csv/cells.js";
import { DamagedFile, type Reading } from "../reader.js";
import { eachLine } from "./lines.js";

const TITLE = /^\s*ROCPROFV3 ([A-Z_ +]*)SUMMARY:\s*$/;
const HEADER = /^\s*\| *NAME *\| *DOMAIN *\| *CALLS *\| *DURATION \((\w+)\) *\|/i;
const FIGURES = ["CALLS", "DURATION", "AVERAGE", "PERCENT", "MIN", "MAX", "STDDEV"];
const NANOSECONDS = new Map([
  ["nsec", 1],
  ["usec", 1e3],
  ["msec", 1e6],
  ["sec", 1e9],
]);

/** A marker's message may hold line breaks, as it may `|`. */
const MAX_LINES_PER_ROW = 100;

/** One titled table of the summary. */
class SummaryTable {
  readonly builder = new TableBuilder("statistic", { by: "line" });
  /** Nanoseconds per unit, once the header is read. */
  unit: number | undefined;

  constructor(
    private readonly group: string,
    readonly line: number,
  ) {}

  /** Returns what is wrong with the row, if anything. Its cells are counted from the right. */
  add(text: string, line: number): string | undefined {
    const cells = text.trim().slice(1, -1).split("|");
    if (cells.length < FIGURES.length + 2 || !text.trimEnd().endsWith("|"))
      return `the row does not have ${FIGURES.length + 2} cells`;
    const [kind, ...figures] = cells.splice(-FIGURES.length - 1).map((cell) => cell.trim()) as [
      string,
      ...string[],
    ];
    const numbers = figures.map((cell, index) =>
      index === 0 ? parseInteger(cell) : parseDecimal(cell, ","),
    );
    const bad = numbers.findIndex(
      (value, index) => value === undefined || (index !== 3 && !Number.isFinite(Number(value))),
    );
    if (bad >= 0) return `${FIGURES[bad]} is ${quote(figures[bad]!)}, not a number`;
    const unit = this.unit!;
    // A coarser unit is printed with every digit of a double, so the nanoseconds can be had back.
    const time = (index: number) =>
      (unit === 1 ? parseInteger(figures[index]!) : undefined) ??
      toInt(BigInt(Math.round(Number(numbers[index]) * unit)));
    const domain = domainOfKind(kind) ?? kind.toLowerCase();
    this.builder.addRow(
      {
        group: this.group,
        domain,
        name: cells.join("|").replace(/^ /, "").trimEnd(),
        calls: numbers[0],
        total: time(1),
        min: time(4),
        max: time(5),
        time_precision: unit === 1 ? undefined : 0.5,
        mean: Number(numbers[2]) * unit,
        mean_precision: precisionOf(figures[2]!) * unit,
        percentage: numbers[3],
        percentage_precision: precisionOf(figures[3]!),
        stddev: Number(numbers[6]) * unit,
        stddev_precision: precisionOf(figures[6]!) * unit,
      },
      line,
    );
    return undefined;
  }

  finish(): TableData {
    const table = this.builder.finish();
    if (!/^\w+$/.test(this.group)) delete table.columns.domain;
    return table;
  }
}

/** The text that `--summary-output-file` names: one `statistic` table per title. */
export async function readSummary(reading: Reading): Promise<TableData[][]> {
  const tables: SummaryTable[] = [];
  let open: string[] = [];
  await eachLine(reading, (text, line, isCut) => {
    const table = tables.at(-1);
    const title = TITLE.exec(text);
    if (title) tables.push(new SummaryTable(title[1]!.trim(), line));
    if (title || !table || (open.length === 0 && /^\s*(\|-[-|]*\|\s*)?$/.test(text))) return;
    let fault: string | undefined;
    if (table.unit === undefined) {
      table.unit = NANOSECONDS.get(HEADER.exec(text)?.[1]?.toLowerCase() ?? "");
      if (!table.unit)
        throw new DamagedFile(
          isCut ? "truncated: the file ends in a header" : "malformed: this is not the header of a summary",
          { line },
        );
    } else {
      open.push(text);
      if (!isCut && !text.trimEnd().endsWith("|") && open.length < MAX_LINES_PER_ROW) return;
      fault = table.add(open.join("\n"), line + 1 - open.length);
    }
    if (fault && isCut) throw new DamagedFile("truncated: the file ends in the middle of a row", { line });
    if (fault) reading.problems.add("bad-row", fault, { line: line + 1 - open.length });
    table.builder.complete &&= !fault;
    open = [];
  });
  const last = tables.at(-1);
  if (!last)
    reading.problems.add("foreign", `${reading.input.name} was not read: it has no title of a summary`, {});
  else if (open.length > 0 || (last.builder.length === 0 && last.builder.complete)) {
    throw new DamagedFile("truncated: the file ends in this table", { line: last.line });
  }
  return last ? [tables.map((table) => table.finish())] : [];
}
