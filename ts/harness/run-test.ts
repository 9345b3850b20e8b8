import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute } from "node:path";
import { check } from "../engine/check.js";
import { messageOf } from "../support/errors.js";
import { Log } from "./log.js";
import { findProgram } from "./process/programs.js";
import { runSupervised } from "./process/supervisor.js";
import type { PlannedTest } from "./test-plan.js";
import { expectFailure, failure, judge, type TestResult } from "./verdict.js";

type Outcome = Omit<TestResult, "name" | "seconds">;

/** Why a test cannot start, if that can be seen beforehand. */
function obstacle(test: PlannedTest): string | undefined {
  const missing = [...test.requiredFiles, `${test.workingDirectory}/`].find((path) => !existsSync(path));
  if (missing) return `it needs ${missing}, which does not exist`;
  const folders = test.environment.PATH?.split(delimiter) ?? [];
  const absent = [test.command[0], test.rankProgram].find((name) => name && !findProgram(name, folders));
  if (!absent) return undefined;
  const isThere = isAbsolute(absent) && existsSync(absent);
  return `the program ${absent} ${isThere ? "is not executable" : "was not found"}`;
}

function inNewFolder(path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

async function runCommand(test: PlannedTest, logPath: string, stop: AbortSignal): Promise<Outcome> {
  if (test.config) writeFileSync(inNewFolder(test.config.path), test.config.text);
  const log = await Log.create(inNewFolder(logPath));
  try {
    const { command, workingDirectory, timeout } = test;
    const environment = { ...process.env, PWD: workingDirectory, ...test.environment };
    const ending = await runSupervised(
      { command, workingDirectory, environment, timeout, log: logPath },
      stop,
    );
    // Searching comes afterwards, so that it takes none of the test's time.
    const matches = ending.cutShort || ending.signal ? {} : await log.matches(test.patterns, stop);
    if (stop.aborted) ending.cutShort ??= "interrupted";
    return {
      ...judge(test, ending, matches),
      exitCode: ending.exitCode ?? undefined,
      signal: ending.signal ?? undefined,
      log: logPath,
      lastLines: await log.lastLines(),
    };
  } finally {
    await log.close();
  }
}

async function attempt(test: PlannedTest, logPath: string, stop: AbortSignal): Promise<Outcome> {
  if (stop.aborted) return failure("interrupted", "it was not started");
  const problem = obstacle(test);
  if (problem) return failure("not-run", problem);
  let ran: Outcome | undefined;
  try {
    if (test.command.length > 0) ran = await runCommand(test, logPath, stop);
    if (ran && (!test.check || ran.status !== "passed")) return ran;
    const report = await check(test.check!.paths, test.check!.options);
    const reason = `its output ${report.ok ? "keeps" : "breaks"} the rules`;
    return { ...ran, status: report.ok ? "passed" : "failed", cause: "check", reason, report };
  } catch (error) {
    const { syscall, code, path } = error as NodeJS.ErrnoException;
    const lacksInterpreter = syscall?.startsWith("spawn") && code === "ENOENT";
    const reason = lacksInterpreter
      ? `${path}, or the interpreter that it names, was not found`
      : messageOf(error);
    return { ...ran, ...failure("not-run", ran ? `its output cannot be checked: ${reason}` : reason) };
  }
}

/** Runs and judges one test, whose output folder exists. Whatever goes wrong is a result. */
export async function runTest(test: PlannedTest, logPath: string, stop: AbortSignal): Promise<TestResult> {
  const start = performance.now();
  const { lastLines = [], ...outcome } = await attempt(test, logPath, stop);
  const result = {
    name: test.name,
    ...outcome,
    ...(test.willFail && expectFailure(outcome)),
    seconds: Math.round(performance.now() - start) / 1000,
    ...(test.warnings && { warnings: test.warnings }),
    ...(existsSync(test.folder) && { folder: test.folder }),
  };
  const evidence = { command: test.command, lastLines, overridden: test.config?.overridden };
  return result.status === "failed" ? { ...result, ...evidence } : result;
}
