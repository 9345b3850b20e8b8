import { type Int, toInt } from "../../model/int.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { quote } from "../../support/wording.js";
import { DamagedFile, type Reading } from "../reader.js";
import { eachLine } from "../text/lines.js";

/** Tabs separate the fields. The known keys also tell them apart where an editor has made spaces of those. */
const SEPARATOR =
  /\t(?=[\w-]+=)| (?=(?:time|selected|speedup|duration|selected-samples|name|delta|arrivals|departures|difference|location|count|address)=)/;

/** The field of each kind of progress point that counts its visits. */
const VISITS = new Map([
  ["throughput-point", "delta"],
  ["progress-point", "delta"],
  ["latency-point", "arrivals"],
]);

class CozLine {
  readonly kind: string;
  private readonly fields: string[];

  constructor(
    text: string,
    private readonly line: number,
  ) {
    [this.kind, ...this.fields] = text
      .trim()
      .split(SEPARATOR)
      .map((part) => part.trim()) as [string];
    if (this.fields.length === 0) this.fail(`${quote(text)} is not a line of a .coz file`);
  }

  text(key: string, form = /^/): string {
    const value = this.fields.find((field) => field.startsWith(`${key}=`))?.slice(key.length + 1);
    if (value === undefined) this.fail(`the ${this.kind} has no ${key}`);
    return form.test(value) ? value : this.fail(`${key} is ${quote(value)}, not a number`);
  }

  int(key: string): Int {
    return toInt(BigInt(this.text(key, /^-?\d{1,20}$/)));
  }

  fail(problem: string): never {
    throw new DamagedFile(`malformed: ${problem}`, { line: this.line });
  }
}

/** Reads the text form of a causal profile, as rocprof-sys and Coz write it. */
export async function readCoz(reading: Reading): Promise<TableData[]> {
  const experiments = new TableBuilder("causal_experiment", { by: "line" });
  const progress = new TableBuilder("causal_progress", { by: "line" }, "causal_experiment");
  const samples = new TableBuilder("causal_sample", { by: "line" });
  await eachLine(reading, (text, number, isCut) => {
    if (text.trim() === "") return;
    // A cut may leave a shorter number, which reads well.
    if (isCut) throw new DamagedFile("truncated: the last line has no line ending", { line: number });
    const line = new CozLine(text, number);
    const visits = VISITS.get(line.kind);
    if (line.kind === "experiment") {
      const virtual_speedup = Math.round(100 * Number(line.text("speedup", /^\d{1,6}(\.\d*)?$/)));
      experiments.addRow(
        { name: line.text("selected"), virtual_speedup, duration: line.int("duration") },
        number,
      );
    } else if (visits) {
      if (experiments.length === 0) line.fail("a progress point stands before any experiment");
      progress.addRow({ point: line.text("name"), visits: line.int(visits) }, number, experiments.length - 1);
    } else if (line.kind === "samples") {
      const name = line.text("location").replace(/^0x[\da-f]+ :: /, "");
      samples.addRow({ name, samples: line.int("count") }, number);
    } else if (!["startup", "runtime"].includes(line.kind)) {
      reading.noteUnchecked(`lines of kind ${line.kind}`);
    }
  });
  return [experiments, progress, samples].map((table) => table.finish());
}
