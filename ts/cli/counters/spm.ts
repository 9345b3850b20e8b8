import { type SpmDump, type SpmTotals, spmReport } from "../../counter-tools/spm.js";
import { openDump, type SpmSample, samplesOf } from "../../counters/spm/decode.js";
import { formatReport, type ReportFormat } from "../../reporters/index.js";
import { UsageError } from "../../support/errors.js";
import { EXIT } from "../exit.js";
import { printLines } from "../print.js";
import { printText } from "../streams.js";
import { findingLines } from "./finding-lines.js";

export interface SpmFlags {
  descriptor?: string;
  events: string;
  format: ReportFormat | "csv";
  series?: boolean;
}

const BATCH_CHARACTERS = 64 * 1024;

/** As aqlprofile's test prints them, but for the mark on a partial total. */
function totalLines({ events, xccs, ...sum }: SpmDump): string[] {
  const linesOf = ({ totals, partial }: SpmTotals) =>
    events.map((spec, at) => {
      const [block, index, event] = spec.split(":");
      const hex = totals[at]!.toString(16).toUpperCase();
      return `block ${block}-index ${index} counter ${event!.padStart(3)} = 0x${hex}${partial ? " (partial)" : ""}`;
    });
  if (xccs.length < 2) return linesOf(sum);
  return [
    ...xccs.flatMap((one) => [`XCC${one.xcc}:`, ...linesOf(one)]),
    `SUM(XCC0:XCC${xccs.length - 1}):`,
    ...linesOf(sum),
  ];
}

function jsonOf(dump: SpmDump): string {
  const exact = (_: string, value: unknown) => (typeof value === "bigint" ? String(value) : value);
  return JSON.stringify({ schemaVersion: 1, ok: !dump.partial, ...dump }, exact, 2);
}

async function* seriesText(dump: SpmDump, samples: AsyncIterable<SpmSample>, isJson: boolean) {
  let text = isJson
    ? `${jsonOf(dump).slice(0, -"\n}".length)},\n  "series": [`
    : `xcc,sample,timestamp,${dump.events}\n`;
  let separator = "\n";
  for await (const { xcc, sample, timestamp, values } of samples) {
    text += isJson
      ? `${separator}    {"xcc":${xcc},"sample":${sample},"timestamp":"${timestamp}","values":${JSON.stringify(values)}}`
      : `${xcc},${sample},${timestamp},${values}\n`;
    separator = ",\n";
    if (text.length < BATCH_CHARACTERS) continue;
    yield text;
    text = "";
  }
  yield isJson ? `${text}\n  ]\n}\n` : text;
}

export async function printSpm(folder: string, flags: SpmFlags): Promise<void> {
  const { format } = flags;
  const isReport = format !== "text" && format !== "json" && format !== "csv";
  if (isReport && flags.series) throw new UsageError(`--series cannot be printed as ${format}`);
  const { report, dump } = await spmReport(folder, flags);
  if (!report.ok) process.exitCode = EXIT.faultFound;
  if (isReport) return void printText(await formatReport(report, format));
  const isJson = format === "json";
  if (!isJson && dump.segmentBytes > 0)
    printLines([`Segment Size = ${dump.segmentBytes} bytes`], process.stderr);
  if (flags.series || format === "csv") {
    const samples = samplesOf(openDump(folder, flags));
    for await (const text of seriesText(dump, samples, isJson)) if (!printText(text)) break;
  } else if (isJson) {
    printText(`${jsonOf(dump)}\n`);
  } else {
    printLines(totalLines(dump));
  }
  if (!isJson) printLines(dump.findings.flatMap(findingLines), process.stderr);
}
