import { statSync } from "node:fs";
import type { Int } from "../../model/int.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { quote } from "../../support/wording.js";
import { parseInteger } from "../csv/cells.js";
import { DamagedFile, type Reading } from "../reader.js";
import { eachLine } from "./lines.js";

const STEPS = ["delay", "start", "duration", "stop"];

/** After each `--`, a line `step:begin:end` per step of one period. The program may end before the last step does. */
export async function readPeriods(reading: Reading): Promise<TableData[][]> {
  const periods: { line: number; steps: Map<string, [Int, Int]> }[] = [];
  const builder = new TableBuilder("collection_period", { by: "line" });
  let latest: Int = 0;
  // Nothing is written until the first delay is over.
  if (statSync(reading.input.path).size === 0) return [[builder.finish()]];
  await eachLine(reading, (written, line, isCut) => {
    const text = written.trim().toLowerCase();
    if (text === "--") periods.push({ line, steps: new Map() });
    if (text === "--" || text === "") return;
    const [step = "", ...times] = text.split(":").map((cell) => cell.trim());
    const [begin, end] = times.map(parseInteger);
    const steps = periods.at(-1)?.steps;
    let fault: string | undefined;
    if (!steps || times.length !== 2 || begin === undefined || end === undefined)
      fault = `${quote(written)} is not \`--\` or, after it, \`step:begin:end\``;
    else if (!STEPS.includes(step)) reading.noteUnchecked(`step ${step}`);
    else if (steps.has(step)) fault = `the period has its ${step} twice`;
    else if (end < begin) fault = `the ${step} ends at ${end}, before it begins at ${begin}`;
    else if (begin < latest)
      fault = `the ${step} begins at ${begin}, before the step ahead of it ends at ${latest}`;
    else steps.set(step, [begin, end]);
    if (fault && isCut) throw new DamagedFile("truncated: the file ends in the middle of a line", { line });
    if (fault) reading.problems.add("bad-row", fault, { line });
    builder.complete &&= !fault;
    if (!fault) latest = end!;
  });
  for (const { line, steps } of periods.filter((period) => period.steps.size > 0)) {
    const [delay, start, duration, stop] = STEPS.map((step) => steps.get(step));
    // Collection is on from some moment of the start to some moment of the stop.
    builder.addRow(
      {
        delay_start: delay?.[0],
        delay_end: delay?.[1],
        start: (start ?? duration)?.[0],
        end: (stop ?? duration)?.[1],
      },
      line,
    );
  }
  return [[builder.finish()]];
}
