import type { Command } from "commander";
import type { BaselineOptions } from "../../engine/baseline/index.js";
import { formatReport } from "../../reporters/index.js";
import { count, list } from "../../support/wording.js";
import { EXIT } from "../exit.js";
import { percentage, runsAreOption } from "../options.js";
import { printLines } from "../print.js";
import { printText } from "../streams.js";

const DEFAULT_TOLERANCE = 20;

export function addBaselineCommand(program: Command): void {
  program
    .command("baseline")
    .description("write a config that expects what good runs hold")
    .argument("<path...>", "good output; each folder is one execution of the job")
    .requiredOption("--output <file>", "the config to write")
    .option(
      "--tolerance <percent>",
      "how far a counter may leave the range seen",
      percentage,
      DEFAULT_TOLERANCE,
    )
    .option("--config <file>", "judge the runs by this config, which the baseline then extends")
    .addOption(runsAreOption())
    .addHelpText(
      "after",
      "\nExample:\n  rocprof-check baseline good/ --output baseline.yaml\n  rocprof-check check out/ --config baseline.yaml",
    )
    .action(async (paths: string[], options: BaselineOptions) => {
      const { writeBaseline } = await import("../../engine/baseline/index.js");
      const result = await writeBaseline(paths, options);
      if ("refused" in result) {
        printText(await formatReport(result.refused, "text"));
        process.stderr.write("rocprof-check: no baseline was written, as it needs runs without errors\n");
        process.exitCode = EXIT.faultFound;
        return;
      }
      const { expectations, runs, dead } = result;
      printLines([`Wrote ${options.output} from ${count(runs, "run")}: ${list(expectations)}.`]);
      if (dead.length > 0) printLines([`Left out, as they did not count: ${list(dead)}.`]);
    });
}
