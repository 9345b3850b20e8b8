import { type Command, Option } from "commander";
import { REPORT_FORMATS } from "../../reporters/index.js";
import type { SpmFlags } from "../counters/spm.js";

export function addSpmCommand(program: Command): void {
  program
    .command("spm")
    .description("decode a dump of the streaming performance monitor")
    .argument("<dir>", "the folder with spm_buffer_<xcc>.bin")
    .option("--descriptor <file>", "the buffer's descriptor; by default, spm_header.bin in the folder")
    .requiredOption("--events <b:i:e,...>", "block:index:event for each event of the descriptor, in order")
    .addOption(
      new Option("--format <format>", "csv is the series of samples")
        .choices([...REPORT_FORMATS, "csv"])
        .default("text"),
    )
    .option("--series", "print each sample, as CSV or within the JSON")
    .addHelpText(
      "after",
      "\nExample:\n  rocprof-check spm --descriptor spm_header.bin --events 0:0:0,6:0:4 dump/",
    )
    .action(async (folder: string, flags: SpmFlags) =>
      (await import("../counters/spm.js")).printSpm(folder, flags),
    );
}
