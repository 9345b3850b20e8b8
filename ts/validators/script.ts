import type { ZodMiniType } from "zod/mini";
import { checkProfile } from "../engine/check-profile.js";
import { GUARD_ID } from "../engine/offered-rule.js";
import { makePlan } from "../engine/plan.js";
import { describePlace, type Location } from "../model/location.js";
import { Profile } from "../model/profile.js";
import type { Finding } from "../model/report.js";
import { readFiles } from "../readers/read-file.js";
import type { Rule, RuleContext } from "../rules/rule.js";
import { UsageError } from "../support/errors.js";
import { describeMistake, validate } from "../support/mistake.js";

export interface ValidationFailure {
  message: string;
  locations: Location[];
}

/** A validator's verdict, with what its command prints and exits with. */
export interface Validation {
  ok: boolean;
  exitCode: number;
  /** How many expectations there were. */
  examined: number;
  failures: ValidationFailure[];
  /** Lines, without their endings. */
  stdout: string[];
  stderr: string[];
}

/** What upstream's scripts exit with when they raise an exception. */
export const CANNOT_JUDGE = 1;

type Transcript = Pick<Validation, "failures" | "stdout" | "stderr">;

/** One of upstream's scripts, as a view of a rule. @internal */
export interface Script<Options> {
  rule: Rule<Options>;
  /** The rule's options, and those that concern only what is printed. */
  options: ZodMiniType<Options>;
  /** Calls the rule's judge and words what that finds. Gives the exit code of a failure. */
  check(context: RuleContext<Options>, transcript: Transcript, input: string): number | Promise<number>;
}

const NO_TABLES = { dialect: undefined, problems: {}, unchecked: [], processes: [] };

function refusal({ message, locations }: Finding): Validation {
  const where = describePlace(locations[0]!);
  const stderr = [`${locations[0]!.file}: ${message}${where && ` (${where})`}`];
  const failures = [{ message, locations }];
  return { ok: false, exitCode: CANNOT_JUDGE, examined: 0, failures, stdout: [], stderr };
}

/** Has the engine run the script's rule on files, which it takes for the rule's format whatever they are called. @internal */
export async function runScript<Options>(script: Script<Options>, paths: string[], given: unknown) {
  const { rule, options: schema } = script;
  const options = validate(schema, given, (found) => new UsageError(`options: ${describeMistake(found)}`));
  if (paths.length === 0) throw new UsageError("no input file was given");
  const format = rule.formats![0]!;
  const found = paths.map((path) => ({ path, name: path, format, bytes: 0 }));
  // Only the user's SQL reads a database, so it may have any schema.
  const files =
    format === "rocpd"
      ? found.map((file) => ({ ...file, ...NO_TABLES }))
      : await readFiles(found, { domains: rule.reads?.(options) ?? [], asPerfetto: true });

  const transcript: Transcript = { failures: [], stdout: [], stderr: [] };
  let failureCode = CANNOT_JUDGE;
  const check = async (context: RuleContext<Options>) => {
    failureCode = await script.check(context, transcript, paths[0]!);
  };
  // It accepts nothing, but sees every finding, where the report keeps only the first few.
  const accepts = ({ message, locations }: Finding) => !transcript.failures.push({ message, locations });
  const selected = [{ rule: { ...rule, check }, options, accepts }];
  const report = await checkProfile(new Profile(paths[0]!, files), { ...(await makePlan({})), selected });
  // Damage is reported first, and nothing after it counts.
  report.results.length = 1;
  const { rule: id, status, examined, findings } = report.results[0]!;
  if (status === "crashed") throw new Error(findings[0]!.message);
  const validation = { ok: report.ok, exitCode: report.ok ? 0 : failureCode, examined, ...transcript };
  return { report, validation: id === GUARD_ID ? refusal(findings[0]!) : validation };
}
