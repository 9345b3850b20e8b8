import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { Semaphore } from "async-mutex";
import { UsageError } from "../support/errors.js";
import { offer } from "../support/suggest.js";
import { expandSpec } from "./expand/expand.js";
import { matches } from "./patterns/search.js";
import { runTest } from "./run-test.js";
import { readSpec } from "./spec/read.js";
import type { SpecDefinition } from "./spec/schema.js";
import type { PlannedTest } from "./test-plan.js";
import type { TestResult } from "./verdict.js";
import { Workspace } from "./workspace.js";

export interface SpecOptions {
  /** Where output, config files and logs go and stay. By default, a temporary folder. */
  outputDir?: string | undefined;
  /** How many processors the tests may use at once; by default, all. */
  jobs?: number | undefined;
  /** Hears each result as it is known, also of a test that runs because another depends on it. */
  onResult?: ((result: TestResult) => void) | undefined;
}

/** CMake regular expressions, as for `ctest`. */
export interface Selection {
  /** The name must match one. */
  name?: readonly string[] | undefined;
  /** Each must match one of the labels. */
  label?: readonly string[] | undefined;
  excludeName?: readonly string[] | undefined;
  excludeLabel?: readonly string[] | undefined;
}

/** The expanded tests of a spec. Each runs at most once. */
export class Spec {
  private readonly byName: Map<string, PlannedTest>;
  private readonly runs = new Map<string, Promise<TestResult>>();
  private readonly stop = new AbortController();
  private readonly processors: number;
  private readonly freeProcessors: Semaphore;

  /** @internal */
  constructor(
    readonly tests: readonly PlannedTest[],
    private readonly workspace: Workspace,
    private readonly options: SpecOptions,
  ) {
    this.byName = new Map(tests.map((test) => [test.name, test]));
    this.processors = options.jobs ?? availableParallelism();
    this.freeProcessors = new Semaphore(this.processors);
    setMaxListeners(0, this.stop.signal);
  }

  /** The chosen tests and those that they depend on, in the spec's order. Throws `UsageError` if there is none. */
  select({ name = [], label = [], excludeName = [], excludeLabel = [] }: Selection = {}): PlannedTest[] {
    const chosen = this.tests.filter((test) => {
      const isNamed = (pattern: string) => matches(pattern, test.name);
      const isLabelled = (pattern: string) => test.labels.some((text) => matches(pattern, text));
      const isWanted = (name.length === 0 || name.some(isNamed)) && label.every(isLabelled);
      return isWanted && !excludeName.some(isNamed) && !excludeLabel.some(isLabelled);
    });
    if (chosen.length === 0) throw new UsageError("no test of the spec is selected");
    const needed = this.withDependencies(chosen);
    return this.tests.filter((test) => needed.has(test));
  }

  /** Runs a test after those that it depends on. Calls that overlap run in parallel where that is allowed. */
  async run(name: string): Promise<TestResult> {
    const test = this.byName.get(name);
    if (!test) throw new UsageError(`there is no test "${name}"${offer(name, [...this.byName.keys()])}`);
    if (!this.runs.has(name)) this.runs.set(name, this.start(test));
    return this.runs.get(name)!;
  }

  /** Ends what still runs. Of a temporary folder it leaves the files of failed tests and of what they needed. */
  async close(): Promise<void> {
    this.stop.abort();
    const results = await Promise.all([...this.runs.values()].map((run) => run.catch(() => undefined)));
    const failed = results
      .filter((result) => result?.status === "failed")
      .map((result) => this.byName.get(result!.name)!);
    this.workspace.tidy(this.tests, this.withDependencies(failed));
  }

  private async start(test: PlannedTest): Promise<TestResult> {
    const { name, skip } = test;
    let result: TestResult;
    if (skip) {
      result = { name, status: "skipped", cause: "left-out", reason: skip, seconds: 0 };
    } else {
      await Promise.all(test.dependsOn.map((other) => this.run(other)));
      // A test that wants more processors than there are runs alone.
      const wanted = Math.min(test.serial ? Infinity : test.processors, this.processors);
      result = await this.freeProcessors.runExclusive(() => {
        if (!this.stop.signal.aborted) this.workspace.prepare(test);
        return runTest(test, this.workspace.layout.log(name), this.stop.signal);
      }, wanted);
    }
    this.options.onResult?.(result);
    return result;
  }

  private withDependencies(tests: readonly PlannedTest[]): Set<PlannedTest> {
    const all = new Set(tests);
    for (const { dependsOn, skip } of all) {
      if (!skip) for (const name of dependsOn) all.add(this.byName.get(name)!);
    }
    return all;
  }
}

/** Throws `UsageError` if nothing would run because a target is missing, as in a tree that was never built. */
export function refuseUnbuilt(tests: readonly PlannedTest[]): void {
  const missing = tests.find(({ missingTarget }) => missingTarget)?.missingTarget;
  if (missing && tests.every(({ skip }) => skip))
    throw new UsageError(`no test can run: ${missing} was not found`);
}

/** Reads and expands a spec: a YAML, JSON or TypeScript file, or an object. Throws `UsageError` if it is wrong. */
export async function openSpec(source: string | SpecDefinition, options: SpecOptions = {}): Promise<Spec> {
  const { jobs = 1 } = options;
  if (!Number.isInteger(jobs) || jobs < 1)
    throw new UsageError("the number of jobs must be a whole number from 1");
  const workspace = Workspace.at(options.outputDir);
  return new Spec(await expandSpec(await readSpec(source), workspace.layout), workspace, options);
}
