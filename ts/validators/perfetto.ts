import type { Row } from "../model/table.js";
import { type PerfettoOptions, perfettoOptions } from "../rules/validate/options.js";
import { judgeTrace, perfetto } from "../rules/validate/perfetto.js";
import { floatText, listText } from "../rules/validate/python-text.js";
import { formatRow } from "../rules/validate/rows.js";
import { isByName } from "../rules/validate/slice-rows.js";
import type { Verdict } from "../rules/validate/verdict.js";
import { runScript, type Script, type Validation } from "./script.js";

const BY_NAME = "Perfetto slice validation mode: aggregate-by-name";

function describeAnnotation({ table, row }: Row): string[] {
  const value = table.cell("value", row);
  return Object.entries({
    ts: table.cell("start", row),
    dur: table.cell("duration", row) ?? -1,
    category: table.cell("category", row),
    name: table.cell("name", row),
    depth: table.cell("depth", row),
    key: `debug.${table.cell("argument", row)}`,
    int_value: table.cell("integer", row),
    string_value: table.cell("text", row),
    real_value: value === undefined ? undefined : floatText(value),
  }).map(([name, cell]) => `  - ${name.padEnd(20)} :: ${cell ?? "None"}`);
}

function describeCounter({ name, sum, tracks }: NonNullable<Verdict["counter"]>): string {
  if (tracks !== undefined) return `Tracks matching '${name}': ${tracks}`;
  return `Total value of ${name} is ${sum === undefined ? -1 : floatText(sum)}`;
}

/** @internal */
export const perfettoScript: Script<PerfettoOptions> = {
  rule: perfetto,
  options: perfettoOptions,
  check(context, { stdout, failures }, input) {
    const { print, categories = [] } = context.options;
    const { rows, verdicts } = judgeTrace(context, context.profile.files[0]!);
    if (isByName(context.options)) {
      const mode = context.options.counts?.length ? "exact counts per label" : "presence-only";
      stdout.push(`${BY_NAME} (sum counts across depths, ignore unmatched slices, ${mode})`);
    }
    if (print) stdout.push(`Printing Perfetto Data ${listText(categories)}`);
    for (const row of print ? rows : []) stdout.push(formatRow(row));
    for (const { message, holds, key, counter } of verdicts) {
      if (print && key) stdout.push(`${key.name} (expected: ${key.expected}):`);
      for (const annotation of print && key ? key.found : []) stdout.push(...describeAnnotation(annotation));
      if (print && counter) stdout.push(describeCounter(counter));
      if (key || !holds) stdout.push(key ? message : `Fail: ${message}`);
    }
    stdout.push(failures.length === 0 ? `${input} validated` : `Failure validating ${input}`);
    return 1;
  },
};

/** Compares a trace's slices, annotations and counter tracks with what is expected of them. */
export async function validatePerfetto(input: string, given: PerfettoOptions = {}): Promise<Validation> {
  return (await runScript(perfettoScript, [input], given)).validation;
}
