import { type TimemoryOptions, timemoryOptions } from "../rules/validate/options.js";
import { formatRow } from "../rules/validate/rows.js";
import { judgeCallPaths, timemory } from "../rules/validate/timemory.js";
import { runScript, type Script, type Validation } from "./script.js";

/** @internal */
export const timemoryScript: Script<TimemoryOptions> = {
  rule: timemory,
  options: timemoryOptions,
  check(context, { stdout, stderr, failures }, input) {
    const rows = judgeCallPaths(context, "file");
    for (const row of (context.options.print && rows) || []) stdout.push(formatRow(row));
    if (rows) stdout.push(failures[0]?.message ?? `${input} validated`);
    else stderr.push(`${input}: ${failures[0]!.message}`);
    return 1;
  },
};

/** Compares the call paths of one metric with what is expected of them. */
export async function validateTimemory(input: string, given: TimemoryOptions): Promise<Validation> {
  return (await runScript(timemoryScript, [input], given)).validation;
}
