import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Report } from "../model/report.js";
import { type ReportFile, writeReport } from "../reporters/files.js";
import { formatReport, knownFormat, REPORT_FORMATS, type ReportFormat } from "../reporters/index.js";
import { styleFor, type TextStyle } from "../reporters/terminal.js";
import { formatText } from "../reporters/text.js";
import { UsageError } from "../support/errors.js";
import { refuseToOverwrite } from "../support/file-identity.js";
import { printOnce, terminalAt } from "./streams.js";

export interface ReportFlags {
  format?: ReportFormat;
  output?: string;
  report?: ReportFile[];
}

function collectReport(setting: string, previous: ReportFile[] = []): ReportFile[] {
  const [, format, file] = /^(\w+):(.+)$/s.exec(setting) ?? [];
  if (!format || !file) throw new InvalidArgumentError("Give FORMAT:FILE, such as html:report.html.");
  return [...previous, { format: knownFormat(format), file }];
}

export function addReportFlags(command: Command, usual?: ReportFormat): Command {
  return command
    .addOption(new Option("--format <format>", "how to report").choices(REPORT_FORMATS).default(usual))
    .option("--output <file>", "write the report there instead of printing it")
    .option("--report <format:file>", "write one more report; may be repeated", collectReport);
}

function filesOf({ format = "text", output, report = [] }: ReportFlags): ReportFile[] {
  return output === undefined ? report : [{ format, file: output }, ...report];
}

/** Refuses unusable report files before the check, which can take minutes. */
export function refuseClashes(flags: ReportFlags, inputs: readonly string[]): void {
  const taken = new Set<string>();
  for (const { file } of filesOf(flags)) {
    refuseToOverwrite(file, inputs);
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UsageError(`${file} is a folder; name a file for the report`);
    }
    if (taken.has(resolve(file))) throw new UsageError(`two reports would be written to ${file}`);
    taken.add(resolve(file));
  }
}

export async function deliver(
  report: Report,
  flags: ReportFlags,
  detail?: TextStyle["detail"],
): Promise<void> {
  const { format, output } = flags;
  try {
    for (const file of filesOf(flags)) await writeReport(report, file);
  } finally {
    if (format && output === undefined)
      printOnce(
        format === "text"
          ? formatText(report, { ...styleFor(terminalAt("stdout")), detail })
          : await formatReport(report, format),
      );
  }
}
