import { constants } from "node:os";
import type { Command } from "commander";
import type { PlannedTest, Selection, Spec } from "../../harness/index.js";
import { EXIT } from "../exit.js";
import { collect, textOrJson } from "../options.js";
import { printJson } from "../print.js";
import { printText } from "../streams.js";

interface Flags extends Selection {
  jobs?: number;
  outputDir?: string;
  list?: boolean;
  dryRun?: boolean;
  format: "text" | "json";
}

const printLine = (text: string) => printText(`${text}\n`);

/** On a signal, the tests are ended and reported before we go. */
async function runAll(spec: Spec, tests: readonly PlannedTest[]) {
  let signalled: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => {
      signalled = 128 + constants.signals[signal];
      void spec.close();
    });
  }
  try {
    return { results: await Promise.all(tests.map(({ name }) => spec.run(name))), signalled };
  } finally {
    await spec.close();
  }
}

async function run(file: string, { jobs, outputDir, list, dryRun, format, ...selection }: Flags) {
  const { openSpec, refuseUnbuilt } = await import("../../harness/spec.js");
  const { formatListed, formatPlanned, formatTestResult, formatTotals, wasStarted } = await import(
    "../../harness/format.js"
  );
  const isText = format === "text";
  const spec = await openSpec(file, {
    jobs,
    outputDir,
    onResult: (result) => isText && wasStarted(result) && printLine(formatTestResult(result)),
  });
  const tests = spec.select(selection);
  if (list || dryRun) {
    if (isText)
      printLine(dryRun ? tests.map(formatPlanned).join("\n\n") : tests.map(formatListed).join("\n"));
    else
      printJson({
        schemaVersion: 1,
        tests: tests.map(({ check, ...test }) => ({ ...test, check: check && { paths: check.paths } })),
      });
    return;
  }
  refuseUnbuilt(tests);

  const { results, signalled } = await runAll(spec, tests);
  const ok = results.every(({ status }) => status !== "failed");
  if (isText) printLine(`\n${formatTotals(results, ok)}`);
  else printJson({ schemaVersion: 1, ok, tests: results });
  process.exitCode = signalled ?? (ok ? EXIT.ok : EXIT.faultFound);
}

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .description("run the profiler tests that a spec declares, and judge them")
    .argument("<spec>", "a YAML, JSON or TypeScript file")
    .option("-R, --name <pattern>", "only tests whose name matches; may be repeated", collect)
    .option("-L, --label <pattern>", "only tests with a label that matches; if repeated, all must", collect)
    .option("-E, --exclude-name <pattern>", "leave out tests whose name matches", collect)
    .option("--exclude-label <pattern>", "leave out tests with a label that matches", collect)
    .option("-j, --jobs <n>", "processors to use at once (default: all)", Number)
    .option("--output-dir <folder>", "keep output, config files and logs there")
    .option("--list", "print the names and labels, and run nothing")
    .option("--dry-run", "print each command, environment and config file, and run nothing")
    .addOption(textOrJson())
    .addHelpText("after", "\nExample:\n  rocprof-check run spec.yaml --label sampling --dry-run")
    .action(run);
}
