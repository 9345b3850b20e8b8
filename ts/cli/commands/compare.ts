import { type Command, InvalidArgumentError, Option } from "commander";
import { splitList } from "../../engine/select.js";
import type { CompareOptions } from "../../summary/options.js";
import { COMPARISON_FORMATS, type ComparisonFormat } from "../../summary/report/formats.js";
import { UsageError } from "../../support/errors.js";
import { EXIT } from "../exit.js";
import { addMeasureFlags, watched } from "../measure-flags.js";
import { percentage } from "../options.js";
import { addReportFlags, deliverWith, type ReportFlags } from "../report-flags.js";

interface Flags extends CompareOptions, ReportFlags<ComparisonFormat> {
  before?: string[];
  after?: string[];
  kernel?: CompareOptions["kernels"];
  counter?: CompareOptions["counters"];
  verbose?: boolean;
}

const EXAMPLES = `
Examples:
  rocprof-check compare perf.json out/ --update
  rocprof-check compare perf.json out/ --fail-on scratch --kernel 'gemm*=1' --counter FETCH_SIZE=10
  rocprof-check compare --before main/run*/ --after change/run*/ --report markdown:comment.md

Exit status: 0, no regression; 1, a regression; 2, the sides cannot be compared.`;

/** For NAME=VALUE, of which the name may hold `=` too. */
function collectLimit<T>(example: string, parse: (text: string) => T) {
  return (setting: string, previous: Record<string, T> = {}): Record<string, T> => {
    const [, name, value] = /^(.+)=(.+)$/s.exec(setting) ?? [];
    if (!name || !value) throw new InvalidArgumentError(`Give a name and a percentage, such as ${example}.`);
    return { ...previous, [name]: parse(value) };
  };
}

const kernelLimit = collectLimit("gemm*=5", (text) => (text === "ignore" ? text : percentage(text)));
const counterLimit = collectLimit("FETCH_SIZE=10", (text) =>
  text.startsWith("-") ? -percentage(text.slice(1)) || -Number.MIN_VALUE : percentage(text),
);

async function runCompare(first: string | undefined, second: string | undefined, given: Flags) {
  const { format = "text", output, report = [], before, after, kernel, counter, verbose, ...options } = given;
  const named = [first, second].flatMap((path) => (path === undefined ? [] : [[path]]));
  const sides = [before ?? named.shift(), after ?? named.shift()];
  if (!sides[0] || !sides[1] || named.length > 0)
    throw new UsageError(
      "give two sides: BEFORE AFTER or, for several paths on a side, --before PATH... --after PATH...",
    );
  const [{ compare }, { COMPARISON_REPORTERS }, { isPlaceForSummary }] = await Promise.all([
    import("../../summary/index.js"),
    import("../../summary/report/index.js"),
    import("../../summary/stored.js"),
  ]);
  if (options.update && (sides[0].length > 1 || !isPlaceForSummary(sides[0][0]!)))
    throw new UsageError("--update writes to BEFORE, which must be a stored summary or a new .json file");
  const flags = { format, output, report };
  const comparison = await watched({ ...options, kernels: kernel, counters: counter }, flags, (all) =>
    compare(sides[0]!, sides[1]!, all),
  );
  process.exitCode = comparison.ok ? EXIT.ok : EXIT.faultFound;
  const detail = verbose ? "verbose" : undefined;
  await deliverWith(flags, (wanted, style) => COMPARISON_REPORTERS[wanted](comparison, { ...style, detail }));
}

export function addCompareCommand(program: Command): void {
  const command = program
    .command("compare")
    .description("say whether a change made kernels slower")
    .argument("[before]", "a run, a job, a folder of repeats, or a stored summary")
    .argument("[after]", "the same")
    .option("--before <path...>", "the earlier side, as several paths")
    .option("--after <path...>", "the later side, as several paths")
    .option("--update", "store the summary of AFTER as BEFORE")
    .option("--threshold <percent>", "the least change of time that counts (default: 3)", percentage)
    .option(
      "--min-share <percent>",
      "the least share of all kernel time that it must add (default: 0.25)",
      percentage,
    )
    .option(
      "--kernel <name=percent>",
      "the threshold of these kernels, or ignore; may be repeated",
      kernelLimit,
    )
    .option(
      "--counter <name=percent>",
      "how far a counter may rise or, if negative, fall; may be repeated",
      counterLimit,
    )
    .option(
      "--fail-on <scratch,registers>",
      "fail a kernel that uses more of these",
      (value, previous: string[] = []) => [...previous, ...splitList(value)],
    )
    .addOption(
      new Option("--by <basis>", "compare total times, or times per call").choices(["total", "call"]),
    )
    .option("--allow-other-gpu", "compare even runs on different GPU models");
  addReportFlags(addMeasureFlags(command), "text", COMPARISON_FORMATS)
    .addHelpText("after", EXAMPLES)
    .action(runCompare);
}
