import type { Command } from "commander";
import type { SummaryOptions } from "../summary/options.js";
import { collect, runsAreOption } from "./options.js";
import { ProgressBar } from "./progress.js";
import { type ReportFlags, refuseClashes } from "./report-flags.js";
import { terminalAt } from "./streams.js";

/** The flags that `summary` and `compare` share. */
export function addMeasureFlags(command: Command): Command {
  return command
    .option(
      "--range <name>",
      "only what was launched in a ROCTx range of this name, or with these words; * is any text",
    )
    .option("--where <formula>", "only the kernels that meet this, such as 'iteration > 3'")
    .addOption(runsAreOption())
    .option("--config <file>", "a YAML or JSON file of settings")
    .option("--skip <glob>", "leave these rules out of the check; may be repeated", collect)
    .option("--catalogue <file>", "the profiler's counter catalogue; repeat it for extra counters", collect)
    .option("-v, --verbose", "print every row, and whole names");
}

/** Runs `measure` with a progress bar, and refuses report files that would replace what it reads. */
export function watched<Options extends SummaryOptions, Result>(
  options: Options,
  flags: ReportFlags<string>,
  measure: (options: Options) => Promise<Result>,
): Promise<Result> {
  const terminal = terminalAt("stderr");
  const progress = terminal && new ProgressBar(terminal);
  const onFound = (files: readonly string[]) => refuseClashes(flags, files, options);
  return measure({ ...options, hooks: { onFound, onProgress: progress?.update } }).finally(progress?.erase);
}
