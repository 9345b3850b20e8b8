import type { Command } from "commander";
import { type FileSummary, inspect } from "../../engine/inspect.js";
import { EXIT } from "../exit.js";
import { textOrJson } from "../options.js";
import { printJson, printLines } from "../print.js";

function linesOf({
  file,
  format,
  dialect,
  records,
  tables,
  notChecked,
  error,
  skipped,
}: FileSummary): string[] {
  const counts = (rows: Record<string, number>) =>
    Object.entries(rows)
      .map(([name, length]) => `${length} ${name}`)
      .join(", ");
  const details = {
    records: counts(records),
    tables: counts(tables),
    "not checked": notChecked.join(", "),
    error,
    skipped,
  };
  return [
    `${file}  (${dialect ? `${format}, ${dialect}` : format})`,
    ...Object.entries(details).flatMap(([label, text]) => (text ? [`  ${label}: ${text}`] : [])),
  ];
}

export function addInspectCommand(program: Command): void {
  program
    .command("inspect")
    .description("list each file's format and records")
    .argument("<path...>", "folders to search, files, or - for standard input")
    .addOption(textOrJson())
    .addHelpText("after", "\nExample:\n  rocprof-check inspect out/")
    .action(async (paths: string[], { format }: { format: string }) => {
      const inspection = await inspect(paths);
      const ignored = (inspection.ignored ?? []).map(({ file, reason }) => `ignored ${file}: ${reason}`);
      if (format === "json") printJson(inspection);
      else printLines([...inspection.files.flatMap(linesOf), ...ignored]);
      if (inspection.files.some((file) => file.error)) process.exitCode = EXIT.faultFound;
    });
}
