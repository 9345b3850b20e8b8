import type { OptionValues } from "commander";
import { UsageError } from "../../support/errors.js";
import type { CausalOptions, Prediction, RocpdOptions, TimemoryOptions } from "../../validators/options.js";
import { CANNOT_JUDGE, type Validation } from "../../validators/validation.js";
import { printLines } from "../print.js";

const NO_DATABASE = 64;
const WORDS_OF_PREDICTION = 5;

function predictionsOf(words: readonly string[] = []): Prediction[] {
  const form =
    "--validate takes groups of five: experiment, progress point, virtual speedup, expected speedup, tolerance";
  if (words.length % WORDS_OF_PREDICTION !== 0)
    throw new UsageError(`${form}; it got ${words.length} values`);
  return Array.from({ length: words.length / WORDS_OF_PREDICTION }, (_, index) => {
    const [experiment, progressPoint, ...figures] = words
      .slice(index * WORDS_OF_PREDICTION)
      .slice(0, WORDS_OF_PREDICTION);
    const wrong = figures.find((figure) => figure.trim() === "" || Number.isNaN(Number(figure)));
    if (wrong !== undefined) throw new UsageError(`${form}; "${wrong}" is not a number`);
    const [virtualSpeedup, expected, tolerance] = figures.map(Number) as [number, number, number];
    return { experiment: experiment!, progressPoint: progressPoint!, virtualSpeedup, expected, tolerance };
  });
}

export const ACTIONS = {
  async perfetto({ input, trace_processor_shell: shell, ...options }: OptionValues) {
    const validation = await (await import("../../validators/perfetto.js")).validatePerfetto(input, options);
    return { ...validation, stdout: [`trace_processor path:  ${shell ?? "None"}`, ...validation.stdout] };
  },

  async timemory({ input, ...options }: OptionValues) {
    return (await import("../../validators/timemory.js")).validateTimemory(input, options as TimemoryOptions);
  },

  async causal({ input, validate, ...rest }: OptionValues) {
    const options: CausalOptions = { ...rest, validate: predictionsOf(validate) };
    return (await import("../../validators/causal.js")).validateCausal(input ?? [], options);
  },

  async rocpd({ database, ...rest }: OptionValues) {
    if (!database) return { exitCode: NO_DATABASE, stdout: ["Database file not provided!"], stderr: [] };
    const options: RocpdOptions = { validationRules: [], ...rest };
    return (await import("../../validators/rocpd.js")).validateRocpd(database, options);
  },
} satisfies Record<
  string,
  (flags: OptionValues) => Promise<Pick<Validation, "exitCode" | "stdout" | "stderr">>
>;

export async function runValidator(name: keyof typeof ACTIONS, flags: OptionValues): Promise<void> {
  // Commander gives `true` for a list that was left empty.
  const isEmptyList = ([key, value]: [string, unknown]) =>
    value === true && !["print", "strict", "ci"].includes(key);
  const given = Object.fromEntries(Object.entries(flags).filter((entry) => !isEmptyList(entry)));
  const { exitCode, stdout, stderr } = await ACTIONS[name](given).catch((error) => {
    if (!(error instanceof UsageError)) throw error;
    return { exitCode: CANNOT_JUDGE, stdout: [], stderr: [`rocprof-check: ${error.message}`] };
  });
  printLines(stdout, process.stdout);
  printLines(stderr, process.stderr);
  process.exitCode = exitCode;
}
