import { extname } from "node:path";
import type { Command } from "commander";
import type { SummaryOptions } from "../../summary/options.js";
import { SUMMARY_FORMATS, type SummaryFormat } from "../../summary/report/formats.js";
import { addMeasureFlags, watched } from "../measure-flags.js";
import { printLines } from "../print.js";
import { addReportFlags, deliverWith, type ReportFlags } from "../report-flags.js";

interface Flags extends SummaryOptions, ReportFlags<SummaryFormat> {
  verbose?: boolean;
}

const EXAMPLES = `
Examples:
  rocprof-check summary out/
  rocprof-check summary monday/ tuesday/ wednesday/ --output perf.json

The format follows from the name of --output, unless --format is given.`;

const BY_EXTENSION: Record<string, SummaryFormat> = {
  ".json": "json",
  ".md": "markdown",
  ".csv": "csv",
  ".html": "html",
};

async function runSummary(paths: string[], { format, output, report = [], verbose, ...options }: Flags) {
  const [{ summarize }, { SUMMARY_REPORTERS }] = await Promise.all([
    import("../../summary/index.js"),
    import("../../summary/report/index.js"),
  ]);
  const flags = {
    format: format ?? BY_EXTENSION[extname(output ?? "").toLowerCase()] ?? "text",
    output,
    report,
  };
  const summary = await watched(options, flags, (all) => summarize(paths, all));
  const fault = summary.doubts.find(({ aspect, verdict }) => aspect === "durations" && verdict === "wrong");
  if (fault && (output !== undefined || flags.format === "csv"))
    printLines(
      [`warning: the durations are wrong (${fault.reason}), so compare refuses this summary`],
      process.stderr,
    );
  const detail = verbose ? "verbose" : undefined;
  await deliverWith(flags, (wanted, style) => SUMMARY_REPORTERS[wanted](summary, { ...style, detail }));
}

export function addSummaryCommand(program: Command): void {
  const command = program
    .command("summary")
    .description("say what a run measured: each kernel's times, resources and counters")
    .argument("<path...>", "a run, a job or several repeats, or a stored summary");
  addReportFlags(addMeasureFlags(command), undefined, SUMMARY_FORMATS)
    .addHelpText("after", EXAMPLES)
    .action(runSummary);
}
