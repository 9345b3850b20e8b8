import { existsSync, readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { plain } from "../reporters/plain.js";
import { isExpected, isOutOfMemory, messageOf, TOO_LITTLE_MEMORY, UsageError } from "../support/errors.js";
import { addBaselineCommand } from "./commands/baseline.js";
import { addCheckCommand } from "./commands/check.js";
import { addCompareCommand } from "./commands/compare.js";
import { addCountersCommands } from "./commands/counters.js";
import { addInspectCommand } from "./commands/inspect.js";
import { addRulesCommand } from "./commands/rules.js";
import { addRunCommand } from "./commands/run.js";
import { addSpmCommand } from "./commands/spm.js";
import { addSummaryCommand } from "./commands/summary.js";
import { addValidateCommands } from "./commands/validate.js";
import { EXIT } from "./exit.js";
import { printText, sendConsoleToStderr } from "./streams.js";

const program = new Command("rocprof-check")
  .description("Say whether the output of an AMD ROCm profiler can be trusted and, if not, why.")
  .version(manifest.version)
  .addHelpText("after", "\nExample:\n  rocprof-check check out/")
  .enablePositionalOptions()
  .configureOutput({ writeOut: printText })
  .exitOverride();

// A command's module only declares it; what it needs is imported when it runs, which keeps start-up short.
addCheckCommand(program);
const otherCommands = [
  addSummaryCommand,
  addCompareCommand,
  addInspectCommand,
  addRulesCommand,
  addBaselineCommand,
  addCountersCommands,
  addSpmCommand,
  addRunCommand,
  addValidateCommands,
];
if (process.argv[2] !== "check") for (const add of otherCommands) add(program);

// Set last, so that the commands do not inherit it.
program.showHelpAfterError(
  "To check a folder, run `rocprof-check check PATH`; --help lists the other commands.",
);

function explain(thrown: unknown): void {
  const error = isOutOfMemory(thrown) ? new UsageError(TOO_LITTLE_MEMORY) : thrown;
  // `rocprof-check ... | head` closes the pipe early, which is no fault.
  if ((error as NodeJS.ErrnoException)?.code === "EPIPE") return;
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.nothingChecked;
    return;
  }
  const lines = messageOf(error).split("\n").map(plain).join("\n");
  process.stderr.write(`rocprof-check: ${isExpected(error) ? "" : "internal error: "}${lines}\n`);
  process.exit(EXIT.nothingChecked);
}

sendConsoleToStderr();
process.on("uncaughtException", explain);
const SUPERVISED = "ROCPROF_CHECK_SUPERVISED";
const LIMITS = "/proc/self/limits";
const readsProfiles = /^(check|inspect|summary|compare|baseline)$/.test(process.argv[2] ?? "");
const isLimited =
  readsProfiles && existsSync(LIMITS) && /^Max address space +\d/m.test(readFileSync(LIMITS, "latin1"));
if (isLimited && !process.env[SUPERVISED]) {
  import("./supervise.js").then(({ supervise }) => supervise(SUPERVISED)).catch(explain);
} else {
  program.parseAsync().catch(explain);
}
