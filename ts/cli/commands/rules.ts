import type { Command } from "commander";
import type { OptionSummary, RuleSummary } from "../../engine/list-rules.js";
import { aligned } from "../../reporters/terminal.js";
import { textOrJson } from "../options.js";
import { printJson, printLines } from "../print.js";

function tableOf(rules: readonly RuleSummary[]): string[] {
  return aligned(rules.map(({ id, severity, description }) => [id, severity, description]));
}

function detailsOf(rule: RuleSummary, describeOption: (option: OptionSummary) => string): string[] {
  const facts = [
    ["needs records of", rule.needs.join(", ")],
    ["formats", rule.formats.join(", ")],
    ["not run if this fails", rule.dependsOn.join(", ")],
    ["hint", rule.hint],
    ...rule.options.map((option) => [`option ${option.name}`, describeOption(option)]),
  ];
  return [
    `${rule.id}  ${rule.severity}`,
    `  ${rule.description}`,
    ...facts.flatMap(([label, text]) => (text ? `  ${label}: ${text}` : [])),
  ];
}

export function addRulesCommand(program: Command): void {
  program
    .command("rules")
    .description("list the rules, or explain one")
    .argument("[id]", "a rule's id, a family or a glob")
    .option("--config <file>", "show the rules as this config leaves them, with its own")
    .addOption(textOrJson())
    .addHelpText("after", "\nExample:\n  rocprof-check rules time/ordered")
    .action(async (id: string | undefined, { config, format }: { config?: string; format: string }) => {
      const { listRules, describeOption } = await import("../../engine/list-rules.js");
      const rules = await listRules(id, { config });
      if (format === "json") return printJson({ schemaVersion: 1, rules });
      const lines = rules[0]?.id === id && rules[0] ? detailsOf(rules[0], describeOption) : tableOf(rules);
      printLines(lines);
    });
}
