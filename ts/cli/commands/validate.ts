import { type Command, InvalidArgumentError, type OptionValues } from "commander";
import { addReportFlags } from "../report-flags.js";
import { ArgparseCommand } from "../validate/argparse-command.js";

function number(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError("It is not a number.");
  return Number(text);
}

function integer(text: string): number {
  if (!/^\s*[+-]?\d{1,15}\s*$/.test(text)) throw new InvalidArgumentError("It is not an integer.");
  return Number(text);
}

function integers(text: string, previous: number[] = []): number[] {
  return [...previous, integer(text)];
}

function validator(program: Command, name: string, description: string, example: string): ArgparseCommand {
  const command = new ArgparseCommand(`validate-${name}`).copyInheritedSettings(program);
  program.addCommand(addReportFlags(command));
  return command
    .description(description)
    .addHelpText("after", `\nExample:\n  rocprof-check validate-${name} ${example}`)
    .action(async (flags: OptionValues) =>
      (await import("../validate/actions.js")).runValidator(name, flags),
    );
}

function withRowOptions(command: Command): Command {
  return command
    .requiredOption("-i, --input <file>", "the file to validate")
    .option("-l, --labels <label...>", "the expected rows, in order")
    .option("-c, --counts <n...>", "the calls of each label", integers)
    .option("-d, --depths <n...>", "the depth of each label", integers)
    .option("-p, --print", "print the rows that were found")
    .option("--strict", "demand exact labels and no surplus rows");
}

/** The flags are those of rocprof-sys's own validation scripts. */
export function addValidateCommands(program: Command): void {
  withRowOptions(
    validator(
      program,
      "perfetto",
      "compare a rocprof-sys trace with the expected slices and counters",
      "-i perfetto-trace.proto -m host -l main solve -c 1 10 -d 0 1 -p",
    ),
  )
    .option("-m, --categories <category...>", "count only the slices of these categories")
    .option("-s, --label-substrings <text...>", "in place of --labels: a part of each name")
    .option("--key-names [key...]", "annotations to count")
    .option("--key-counts [n...]", "how many slices have each key", integers)
    .option("--counter-names [name...]", "counter tracks whose samples must sum to more than 0")
    .option("--counter-names-presence-only", "demand only that those tracks exist")
    .option(
      "--check-counter-pairing",
      "demand that each of those tracks has pairs of samples, and ends with 0",
    )
    .option("--flow-events [name...]", "slices that a flow must leave")
    .option("--exact-labels", "--labels are whole names, as in upstream's script of 2026")
    .option("-t, --trace_processor_shell <path>", "ignored: no trace processor is needed");

  withRowOptions(
    validator(
      program,
      "timemory",
      "compare a timemory JSON profile with the expected call paths",
      "-i wall_clock.json -m wall_clock -l main solve -c 1 10 -d 0 1",
    ),
  ).requiredOption("-m, --metric <name>", "the metric, such as wall_clock");

  validator(
    program,
    "causal",
    "print the speedups of a causal profile, and compare them with the expected ones",
    "-i causal/experiments.json -v solver.cpp:155 '.*' 20 18 5",
  )
    .requiredOption("-i, --input [file...]", "JSON or .coz files, which are pooled")
    .option(
      "-v, --validate [word...]",
      "groups of five: experiment regex, progress point regex, virtual speedup, expected speedup, tolerance",
    )
    .option("-e, --experiments <regex>", "keep only these experiments")
    .option("-p, --progress-points <regex>", "keep only these progress points")
    .option("-s, --speedups [n...]", "keep only these virtual speedups", integers)
    .option("-m, --min-experiments <n>", "drop a speedup with fewer experiments (default: 2)", integer)
    .option("-n, --num-points <n>", "print only curves with this many speedups (default: 5)", integer)
    .option("-d, --stddev <factor>", "multiplies every standard deviation (default: 1)", number)
    .option("--samples <percent>", "print the samples within this much of the peak (default: 95)", number)
    .option("--ci", "widen each tolerance by the standard deviation")
    .option("--strict", "demand that each group of --validate matches one experiment, and that it holds");

  validator(program, "rocpd", "check a rocpd database against JSON rule files", "-db rocpd.db -r rules.json")
    .option("--database <file>", "the database, which is only read; also -db")
    .option("-r, --validation-rules <file...>", "the rule files")
    .option("--gpu-category-to-skip [category...]", "skip the queries that are tagged with one of these")
    .option("--missing-metrics [metric...]", "skip the queries that require one of these")
    .option("--timeout <seconds>", "the time limit of each query (default: 20)", number)
    .option("--strict", "demand that no query returns more than one row")
    .synonyms.set("-db", "--database");
}
