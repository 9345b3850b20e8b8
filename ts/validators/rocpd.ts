import { describePlace } from "../model/location.js";
import { judgeDatabase, type Step } from "../rules/validate/database.js";
import { type RocpdOptions, rocpdOptions } from "../rules/validate/options.js";
import { listText } from "../rules/validate/python-text.js";
import { rocpd } from "../rules/validate/rocpd.js";
import { loadTableRules } from "../rules/validate/rocpd-rules.js";
import { CANNOT_JUDGE, runScript, type Script, type Validation } from "./script.js";

const NOT_VALID = 65;

const LEADS: Record<Step, string> = {
  opened: "✅ Successfully connected to database: ",
  table: "Validating table: ",
  passed: "✅ ",
  skipped: "⏭️  Skipping ",
  failed: "❌ ERROR: ",
  detail: "",
  "gave-up": "❌ ",
};

/** @internal */
export const rocpdScript: Script<RocpdOptions> = {
  rule: rocpd,
  options: rocpdOptions,
  async check(context, { stdout, failures }, input) {
    stdout.push(`Validating ROCPD. Database file: ${input}`);
    if (context.options.validationRules.length === 0)
      stdout.push("No rule file was given; name one with --validation-rules");
    const rules = await loadTableRules(context);
    if (!rules) {
      const at = failures[0]!.locations[0]!;
      const [line, where] = [failures[0]!.message.replace(": ", () => `: ${at.file}: `), describePlace(at)];
      stdout.push(`${line}${where && ` (${where})`}`, "❌ No validation rules loaded. Exiting.");
      return CANNOT_JUDGE;
    }
    for (const { name, name_prefix, required_columns } of rules) {
      const table = name ? `name=${name}` : `name_prefix=${name_prefix}`;
      const columns = `required_columns=${listText(required_columns)}`;
      stdout.push(`Loaded required table rule: required_table(${table}, ${columns})`);
    }
    if (rules.length > 0) stdout.push(`Total rules loaded: ${rules.length}`);
    const isJudged = await judgeDatabase(context, context.profile.files[0]!, rules, (step, text) => {
      stdout.push(...(step === "table" ? [""] : []), LEADS[step] + text);
      if (step === "opened") stdout.push("Starting ROCPD database validation...");
    });
    if (!isJudged) return CANNOT_JUDGE;
    if (failures.length === 0) stdout.push("", "✅ All validation checks passed!", `✅ ${input} validated`);
    else stdout.push("", "❌ Some validation checks failed!", `❌ Failure validating ${input}`);
    return NOT_VALID;
  },
};

/** Checks a database, which it only reads, against rule files in upstream's JSON form. */
export async function validateRocpd(database: string, given: RocpdOptions): Promise<Validation> {
  return (await runScript(rocpdScript, [database], given)).validation;
}
