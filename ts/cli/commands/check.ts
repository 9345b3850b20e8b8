import { type Command, Option } from "commander";
import { openJob } from "../../engine/job.js";
import type { CheckOptions } from "../../engine/options.js";
import { needsOverview } from "../../engine/outputs.js";
import { suitInliningTo } from "../../support/inlining.js";
import { EXIT } from "../exit.js";
import { collect, runsAreOption } from "../options.js";
import { ProgressBar } from "../progress.js";
import { addReportFlags, deliver, type ReportFlags, refuseClashes } from "../report-flags.js";
import { terminalAt } from "../streams.js";

interface Flags extends CheckOptions, ReportFlags {
  quiet?: boolean;
  verbose?: boolean;
}

const EXAMPLES = `
Examples:
  rocprof-check check out/
  rocprof-check check out/ --rules 'counters/*' --require counter_collection --format json
  rocprof-check check out/ --report html:report.html --report junit:junit.xml

Exit status: 0, no error; 1, an error was found; 2, nothing could be checked.`;

async function runCheck(
  paths: string[],
  { format = "text", output, report: more = [], quiet, verbose, ...options }: Flags,
) {
  const flags = { format, output, report: more };
  const terminal = quiet ? undefined : terminalAt("stderr");
  const progress = terminal && new ProgressBar(terminal);
  const overview = needsOverview([{ format }, ...more]);
  const job = await openJob(paths, { ...options, overview, onProgress: progress?.update });
  await refuseClashes(flags, [...paths, ...job.paths], options);
  suitInliningTo(job.totalBytes);
  const report = await job.finish().finally(progress?.erase);
  process.exitCode = report.ok ? EXIT.ok : EXIT.faultFound;
  await deliver(report, flags, quiet ? "quiet" : verbose ? "verbose" : undefined);
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("check profiler output")
    .argument("<path...>", "folders to search, files, or - for standard input")
    .option("--rules <glob>", "run only these rules; may be repeated", collect)
    .option("--skip <glob>", "leave out these rules; may be repeated", collect)
    .option("--require <domain,...>", "fail a run that has no records of these; may be repeated", collect)
    .option("--config <file>", "a YAML or JSON file of settings and expectations")
    .option("--catalogue <file>", "the profiler's counter catalogue; repeat it for extra counters", collect)
    .addOption(runsAreOption())
    .option(
      "--layout <release>",
      "demand every column and section that this ROCm release writes, such as 7.1",
    )
    .option("--strict", "fail on warnings too")
    .addOption(new Option("-q, --quiet", "print only what fails the check").conflicts("verbose"))
    .option("-v, --verbose", "also print the reason for each verdict, and each rule that was not applicable");
  addReportFlags(command, "text").addHelpText("after", EXAMPLES).action(runCheck);
}
