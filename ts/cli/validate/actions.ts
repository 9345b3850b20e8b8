import type { OptionValues } from "commander";
import { asReport } from "../../model/report.js";
import type { Prediction } from "../../rules/validate/options.js";
import { UsageError } from "../../support/errors.js";
import { causalScript as causal } from "../../validators/causal.js";
import { perfettoScript as perfetto } from "../../validators/perfetto.js";
import { rocpdScript as rocpd } from "../../validators/rocpd.js";
import { CANNOT_JUDGE, runScript, type Script } from "../../validators/script.js";
import { timemoryScript as timemory } from "../../validators/timemory.js";
import { printLines } from "../print.js";
import { deliver, refuseClashes } from "../report-flags.js";

const SCRIPTS: Record<string, Script<unknown>> = { perfetto, timemory, causal, rocpd };
const NO_DATABASE = 64;
const WORDS_OF_PREDICTION = 5;

function predictionsOf(words: readonly string[]): Prediction[] {
  const form =
    "--validate takes groups of five: experiment, progress point, virtual speedup, expected speedup, tolerance";
  if (words.length % WORDS_OF_PREDICTION !== 0)
    throw new UsageError(`${form}; it got ${words.length} values`);
  const left = [...words];
  return Array.from({ length: words.length / WORDS_OF_PREDICTION }, () => {
    const [experiment, progressPoint, ...figures] = left.splice(0, WORDS_OF_PREDICTION);
    const wrong = figures.find((figure) => figure.trim() === "" || Number.isNaN(Number(figure)));
    if (wrong !== undefined) throw new UsageError(`${form}; "${wrong}" is not a number`);
    const [virtualSpeedup, expected, tolerance] = figures.map(Number) as [number, number, number];
    return { experiment: experiment!, progressPoint: progressPoint!, virtualSpeedup, expected, tolerance };
  });
}

export async function runValidator(name: string, given: OptionValues): Promise<void> {
  const { input, database, trace_processor_shell: shell, format, output, report: more, ...options } = given;
  const flags = { format, output, report: more };
  const paths = [input ?? (database || [])].flat();
  await refuseClashes(flags, [...paths, ...(options.validationRules ?? [])]);
  if (name === "rocpd" && !database) {
    process.exitCode = NO_DATABASE;
    return printLines(["Database file not provided!"]);
  }
  try {
    if (name === "rocpd") options.validationRules ??= [];
    if (options.validate) options.validate = predictionsOf(options.validate);
    const { report, validation } = await runScript(SCRIPTS[name]!, paths, options);
    process.exitCode = validation.exitCode;
    if (!format || output !== undefined) {
      if (name === "perfetto") printLines([`trace_processor path:  ${shell ?? "None"}`]);
      printLines(validation.stdout);
      printLines(validation.stderr, process.stderr);
    }
    await deliver(asReport(report), flags);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    process.exitCode = CANNOT_JUDGE;
    printLines([`rocprof-check: ${error.message}`], process.stderr);
  }
}
