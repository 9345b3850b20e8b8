import { writeFileSync } from "node:fs";
import { type Command, Option } from "commander";
import { check } from "../../engine/check.js";
import type { CheckOptions } from "../../engine/plan.js";
import { formatReport, REPORT_FORMATS, type ReportFormat } from "../../reporters/index.js";
import { EXIT } from "../exit.js";
import { collect } from "../options.js";

interface Flags extends CheckOptions {
  format: ReportFormat;
  output?: string;
}

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("check profiler output")
    .argument("<path...>", "folders to search, files, or - for standard input")
    .option("--rules <glob>", "run only these rules; may be repeated", collect)
    .option("--skip <glob>", "leave out these rules; may be repeated", collect)
    .option("--strict", "fail on warnings too")
    .addOption(new Option("--format <format>", "how to report").choices(REPORT_FORMATS).default("text"))
    .option("--output <file>", "write the report there")
    .addHelpText("after", "\nExample:\n  rocprof-check check out/ --rules 'counters/*' --format json")
    .action(async (paths: string[], { format, output, ...options }: Flags) => {
      const report = await check(paths, options);
      const text = await formatReport(report, format);
      if (output) writeFileSync(output, text);
      else process.stdout.write(text);
      process.exitCode = report.ok ? EXIT.ok : EXIT.faultFound;
    });
}
