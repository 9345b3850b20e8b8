import type { Report } from "../model/report.js";
import { count, quote } from "../support/wording.js";
import { ABORT_PATTERN } from "./patterns/abort.js";
import type { Ending } from "./process/execute.js";
import type { PlannedTest } from "./test-plan.js";

type TestStatus = "passed" | "failed" | "skipped";

/** The step that decided. */
export type Cause =
  | "left-out"
  | "not-run"
  | "interrupted"
  | "timeout"
  | "signal"
  | "skip-pattern"
  | "fail-pattern"
  | "pass-pattern"
  | "exit-code"
  | "check";

export interface Verdict {
  status: TestStatus;
  cause: Cause;
  reason: string;
}

export interface TestResult extends Verdict {
  name: string;
  seconds: number;
  exitCode?: number | undefined;
  signal?: string | undefined;
  /** These two are removed with a temporary output folder, unless the test failed. */
  folder?: string;
  log?: string | undefined;
  /** The command of a test that failed, and the end of its output. */
  command?: string[];
  lastLines?: string[];
  /** Settings in its config file that the environment overrode. */
  overridden?: string[] | undefined;
  /** What the rules found, if it checks its output. */
  report?: Report;
  /** What in its patterns may not mean what was intended. */
  warnings?: string[];
}

/** For each list, the first pattern that matched and the line in which it did. */
export interface Matches
  extends Partial<Record<"pass" | "passAll" | "fail" | "skip", { pattern: string; line: string }>> {
  /** The first pattern of `passAll` that did not match. */
  lacking?: string;
}

export const failure = (cause: Cause, reason: string): Verdict => ({ status: "failed", cause, reason });

/** CTest's order, up to `WILL_FAIL`. */
export function judge(
  test: PlannedTest,
  { exitCode, signal, cutShort }: Ending,
  { pass, passAll, lacking, fail, skip }: Matches,
): Verdict {
  if (cutShort === "interrupted") return failure(cutShort, "it was interrupted");
  if (cutShort === "timeout") {
    const ended =
      exitCode === null && signal === null
        ? ""
        : ": it had ended, but a process that it started held its output open";
    return failure(cutShort, `it was stopped after ${count(test.timeout, "second")}${ended}`);
  }
  if (signal) return failure("signal", `it was killed by ${signal}`);
  if (skip)
    return {
      status: "skipped",
      cause: "skip-pattern",
      reason: `the skip pattern matches at ${quote(skip.line)}`,
    };
  if (fail) {
    const which = fail.pattern === `(${ABORT_PATTERN})` ? "abort" : "fail";
    return failure("fail-pattern", `the ${which} pattern matches at ${quote(fail.line)}`);
  }
  const unmatched = lacking ?? (pass ? "" : test.patterns.pass.join(";"));
  if (unmatched)
    return failure("pass-pattern", `the output does not match ${quote(unmatched)} (exit code ${exitCode})`);
  if (passAll) return { status: "passed", cause: "pass-pattern", reason: "every pattern of passAll matches" };
  if (pass)
    return {
      status: "passed",
      cause: "pass-pattern",
      reason: `the pass pattern matches at ${quote(pass.line)}`,
    };
  return {
    status: exitCode === 0 ? "passed" : "failed",
    cause: "exit-code",
    reason: `it exited with ${exitCode}`,
  };
}

const INVERTIBLE: readonly Cause[] = ["fail-pattern", "pass-pattern", "exit-code", "check"];

export function expectFailure({ status, cause, reason }: Verdict): Verdict {
  if (!INVERTIBLE.includes(cause)) return { status, cause, reason };
  if (status === "passed") return failure(cause, `it should fail, but ${reason}`);
  return { status: "passed", cause, reason: `as expected, ${reason}` };
}
