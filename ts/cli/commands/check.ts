import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { openJob } from "../../engine/job.js";
import type { CheckOptions } from "../../engine/options.js";
import type { Report } from "../../model/report.js";
import { needsOverview, type ReportFile, settingFiles, writeReport } from "../../reporters/files.js";
import { formatReport, knownFormat, REPORT_FORMATS, type ReportFormat } from "../../reporters/index.js";
import { styleFor } from "../../reporters/terminal.js";
import { formatText } from "../../reporters/text.js";
import { UsageError } from "../../support/errors.js";
import { refuseToOverwrite } from "../../support/file-identity.js";
import { EXIT } from "../exit.js";
import { collect } from "../options.js";
import { ProgressBar } from "../progress.js";
import { printOnce, terminalAt } from "../streams.js";

interface Flags extends CheckOptions {
  format: ReportFormat;
  output?: string;
  report?: ReportFile[];
}

const EXAMPLES = `
Examples:
  rocprof-check check out/
  rocprof-check check out/ --rules 'counters/*' --require counter_collection --format json
  rocprof-check check out/ --report html:report.html --report junit:junit.xml

Exit status: 0, no error; 1, an error was found; 2, nothing could be checked.`;

function collectReport(setting: string, previous: ReportFile[] = []): ReportFile[] {
  const [, format, file] = /^(\w+):(.+)$/s.exec(setting) ?? [];
  if (!format || !file) throw new InvalidArgumentError("Give FORMAT:FILE, such as html:report.html.");
  return [...previous, { format: knownFormat(format), file }];
}

/** Refuses unusable report files before the check, which can take minutes. */
function refuseClashes(targets: readonly ReportFile[], inputs: readonly string[]): void {
  const taken = new Set<string>();
  for (const { file } of targets) {
    refuseToOverwrite(file, inputs);
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UsageError(`${file} is a folder; name a file for the report`);
    }
    if (taken.has(resolve(file))) throw new UsageError(`two reports would be written to ${file}`);
    taken.add(resolve(file));
  }
}

function printed(report: Report, format: ReportFormat): string | Promise<string> {
  return format === "text"
    ? formatText(report, styleFor(terminalAt("stdout")))
    : formatReport(report, format);
}

async function runCheck(paths: string[], { format, output, report: more = [], ...options }: Flags) {
  const targets = output === undefined ? more : [{ format, file: output }, ...more];
  const terminal = terminalAt("stderr");
  const progress = terminal && new ProgressBar(terminal);
  const overview = needsOverview([{ format }, ...more]);
  const job = await openJob(paths, { ...options, overview, onProgress: progress?.update });
  const found = job.runs.flatMap(({ files }) => files.map(({ path }) => path));
  refuseClashes(targets, [...paths, ...found, ...settingFiles(options)]);
  const report = await job.finish().finally(progress?.erase);
  process.exitCode = report.ok ? EXIT.ok : EXIT.faultFound;
  try {
    for (const target of targets) await writeReport(report, target);
  } finally {
    if (output === undefined) printOnce(await printed(report, format));
  }
}

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("check profiler output")
    .argument("<path...>", "folders to search, files, or - for standard input")
    .option("--rules <glob>", "run only these rules; may be repeated", collect)
    .option("--skip <glob>", "leave out these rules; may be repeated", collect)
    .option("--require <domain,...>", "fail a run that has no records of these; may be repeated", collect)
    .option("--config <file>", "a YAML or JSON file of settings and expectations")
    .option("--catalogue <file>", "the profiler's counter catalogue; repeat it for extra counters", collect)
    .option("--strict", "fail on warnings too")
    .addOption(new Option("--format <format>", "how to report").choices(REPORT_FORMATS).default("text"))
    .option("--output <file>", "write the report there instead of printing it")
    .option("--report <format:file>", "write one more report; may be repeated", collectReport)
    .addHelpText("after", EXAMPLES)
    .action(runCheck);
}
