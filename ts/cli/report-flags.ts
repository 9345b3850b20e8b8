import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { CheckOptions } from "../engine/options.js";
import { type ReportFile, refuseToOverwrite } from "../engine/outputs.js";
import type { Report } from "../model/report.js";
import { knownFormatAmong, REPORT_FORMATS, type ReportFormat, reportParts } from "../reporters/index.js";
import { styleFor, type TextStyle } from "../reporters/terminal.js";
import { formatText } from "../reporters/text.js";
import { UsageError } from "../support/errors.js";
import { replaceFile } from "../support/replace-file.js";
import { printText, terminalAt } from "./streams.js";

export interface ReportFlags<Format = ReportFormat> {
  format?: Format;
  output?: string | undefined;
  report?: ReportFile<Format>[];
}

export function addReportFlags(
  command: Command,
  usual?: string,
  formats: readonly string[] = REPORT_FORMATS,
): Command {
  function collectReport(setting: string, previous: ReportFile<string>[] = []): ReportFile<string>[] {
    const [, format, file] = /^(\w+):(.+)$/s.exec(setting) ?? [];
    if (!format || !file) throw new InvalidArgumentError("Give FORMAT:FILE, such as html:report.html.");
    return [...previous, { format: knownFormatAmong(formats, format), file }];
  }
  return command
    .addOption(new Option("--format <format>", "how to report").choices(formats).default(usual))
    .option("--output <file>", "write the report there instead of printing it")
    .option("--report <format:file>", "write one more report; may be repeated", collectReport);
}

function filesOf<Format>({ format, output, report = [] }: ReportFlags<Format>): ReportFile<Format>[] {
  return output === undefined ? report : [{ format: format ?? ("text" as Format), file: output }, ...report];
}

/** Refuses unusable report files before the check, which can take minutes. */
export async function refuseClashes(
  flags: ReportFlags<string>,
  inputs: readonly string[],
  options?: CheckOptions,
): Promise<void> {
  const taken = new Set<string>();
  for (const { file } of filesOf(flags)) {
    await refuseToOverwrite(file, inputs, options);
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UsageError(`${file} is a folder; name a file for the report`);
    }
    if (taken.has(resolve(file))) throw new UsageError(`two reports would be written to ${file}`);
    taken.add(resolve(file));
  }
}

/** Writes the report files, and prints the report even if that fails. Only what is printed gets a style. */
export async function deliverWith<Format>(
  flags: ReportFlags<Format>,
  render: (format: Format, style?: TextStyle) => Iterable<string> | Promise<Iterable<string>>,
): Promise<void> {
  try {
    for (const { format, file } of filesOf(flags)) replaceFile(file, await render(format));
  } finally {
    if (flags.format && flags.output === undefined) {
      const text = await render(flags.format, styleFor(terminalAt("stdout")));
      for (const part of typeof text === "string" ? [text] : text) printText(part);
    }
  }
}

export function deliver(report: Report, flags: ReportFlags, detail?: TextStyle["detail"]): Promise<void> {
  return deliverWith(flags, (format, style) =>
    format === "text" && style ? formatText(report, { ...style, detail }) : reportParts(report, format),
  );
}
