import { existsSync } from "node:fs";
import { describePlace } from "../model/location.js";
import { DamagedFile } from "../readers/reader.js";
import { quoteName } from "../readers/rocpd/database.js";
import { messageOf } from "../support/errors.js";
import { parseOptions, type RocpdOptions, rocpdOptions } from "./options.js";
import { listText } from "./python-text.js";
import { Queries, QueryError } from "./queries.js";
import { COMPARISONS, type QueryRule, readTableRules, type TableRule } from "./rocpd-rules.js";
import { CANNOT_JUDGE, Transcript, type Validation } from "./validation.js";

const NOT_VALID = 65;
const USUAL_SECONDS = 20;

/** Numbers compare with numbers and text with text, as in Python. */
function orderOf(actual: unknown, expected: unknown): number {
  const isNumeric = (value: unknown) => ["number", "bigint", "boolean"].includes(typeof value);
  const isText = typeof actual === "string" && typeof expected === "string";
  if (!isText && !(isNumeric(actual) && isNumeric(expected))) return actual === expected ? 0 : Number.NaN;
  return actual! < expected! ? -1 : actual! > expected! ? 1 : 0;
}

/** A name comes from the database, so it must not become SQL, inside a string literal either. */
function withTableName(query: string, table: string): string {
  if (table.includes("'") && query.includes("{table_name}"))
    throw new QueryError("a table name with a quote in it is not put into a query");
  return query.replaceAll("{table_name}", () => (/^\w+$/.test(table) ? table : quoteName(table)));
}

/** Why a query does not apply to the GPU that the options describe, if it does not. */
function whySkipped(
  { requires, gpu_category_to_skip }: QueryRule,
  options: RocpdOptions,
): string | undefined {
  if (requires && options.missingMetrics?.includes(requires)) return `requires '${requires}', not available`;
  const category = gpu_category_to_skip?.find((name) => options.gpuCategoryToSkip?.includes(name));
  return category && `not for the GPU category '${category}'`;
}

class DatabaseJudge {
  constructor(
    private readonly file: string,
    private readonly queries: Queries,
    private readonly options: RocpdOptions,
    private readonly transcript: Transcript,
  ) {}

  async judge(rules: readonly TableRule[]): Promise<void> {
    const { transcript, file } = this;
    const listed = await this.queries.rows("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')");
    const names = listed.map(({ name }) => String(name));
    transcript.stdout.push(
      `✅ Successfully connected to database: ${file}`,
      "Starting ROCPD database validation...",
    );
    for (const rule of rules) {
      const { name, name_prefix: prefix } = rule;
      transcript.examined +=
        1 + rule.validation_queries.filter((query) => !whySkipped(query, this.options)).length;
      transcript.stdout.push("", `Validating table: ${name || `${prefix}*`}`);
      const tables = names.filter((table) => (name ? table === name : table.startsWith(prefix!)));
      const absence = name ? `Required table '${name}' not found` : `No tables found with prefix '${prefix}'`;
      if (tables.length === 0) this.fail(undefined, `${absence} in database`);
      for (const table of tables)
        await this.judgeTable(table, rule).catch(this.failing(table, `Failed to validate table '${table}'`));
    }
    if (transcript.ok) transcript.stdout.push("", "✅ All validation checks passed!", `✅ ${file} validated`);
    else transcript.stdout.push("", "❌ Some validation checks failed!", `❌ Failure validating ${file}`);
  }

  private async judgeTable(table: string, rule: TableRule): Promise<void> {
    const { stdout } = this.transcript;
    const columns = (await this.queries.rows(`PRAGMA table_info(${quoteName(table)})`)).map(
      ({ name }) => name,
    );
    const missing = rule.required_columns.filter((name) => !columns.includes(name));
    if (missing.length > 0)
      return this.fail(table, `Table '${table}' missing required columns: ${listText(missing)}`);
    stdout.push(`✅ All required columns present in '${table}': ${listText(rule.required_columns)}`);
    const rows = Number(
      (await this.queries.rows(`SELECT COUNT(*) AS count FROM ${quoteName(table)}`))[0]!.count,
    );
    if (rows < rule.min_rows)
      return this.fail(table, `Table '${table}' has ${rows} rows, minimum required: ${rule.min_rows}`);
    stdout.push(`✅ Row count check passed for '${table}': ${rows} rows (minimum: ${rule.min_rows})`);
    for (const query of rule.validation_queries) {
      const reason = whySkipped(query, this.options);
      if (reason) {
        stdout.push(`⏭️  Skipping '${query.description}' on '${table}' (${reason})`);
        continue;
      }
      const failure = `Failed to execute validation query on '${table}'`;
      await this.judgeQuery(table, query).catch(this.failing(table, failure, `Query: ${query.query}`));
    }
  }

  private async judgeQuery(table: string, rule: QueryRule): Promise<void> {
    const { comparison, expected_result: expected } = rule;
    const [first, surplus] = await this.queries.rows(
      withTableName(rule.query, table),
      this.options.strict ? 2 : 1,
    );
    const actual = first && ("count" in first ? first.count : Object.values(first)[0]);
    // No row at all satisfies only the expectation of none.
    const isCompared = first !== undefined || expected === null;
    if (isCompared && !surplus && COMPARISONS[comparison](orderOf(actual ?? null, expected))) {
      this.transcript.stdout.push(`✅ Validation query passed for '${table}': ${rule.description}`);
    } else {
      const got = surplus ? "more than one row" : (actual ?? "None");
      const detail = `   Expected: ${comparison} ${expected ?? "None"}, Got: ${got}`;
      this.fail(table, `${rule.error_message} (Table: '${table}')`, detail);
    }
  }

  private failing(table: string, message: string, detail?: string) {
    return (error: unknown) => {
      if (!(error instanceof QueryError)) throw error;
      this.fail(table, `${message}: ${error.message}`, detail);
    };
  }

  private fail(table: string | undefined, message: string, detail?: string): void {
    const { transcript, file } = this;
    transcript.stdout.push(`❌ ERROR: ${message}`, ...(detail ? [detail] : []));
    transcript.fail(detail ? `${message}. ${detail.trim()}` : message, table ? { file, table } : { file });
  }
}

/** None, unless all files load. */
async function loadRules(files: readonly string[], transcript: Transcript): Promise<TableRule[]> {
  const rules: TableRule[] = [];
  for (const file of files) {
    try {
      rules.push(...(await readTableRules(file)));
    } catch (error) {
      const place = error instanceof DamagedFile ? error.place : {};
      const [where, cause] = [describePlace(place), existsSync(file) ? messageOf(error) : "not found"];
      transcript.stdout.push(`Error loading rules file: ${file}: ${cause}${where && ` (${where})`}`);
      transcript.fail(`Error loading rules file: ${cause}`, { file, ...place });
      return [];
    }
  }
  for (const { name, name_prefix, required_columns } of rules) {
    const table = name ? `name=${name}` : `name_prefix=${name_prefix}`;
    const columns = `required_columns=${listText(required_columns)}`;
    transcript.stdout.push(`Loaded required table rule: required_table(${table}, ${columns})`);
  }
  return rules;
}

/** Checks a database, which it only reads, against rule files in upstream's JSON form. */
export async function validateRocpd(database: string, given: RocpdOptions): Promise<Validation> {
  const options = parseOptions(rocpdOptions, given);
  const { validationRules, timeout = USUAL_SECONDS } = options;
  const transcript = new Transcript();
  const giveUp = (message: string) => {
    transcript.stdout.push(`❌ ${message}`);
    if (transcript.ok) transcript.fail(message, { file: database });
    return transcript.finish(CANNOT_JUDGE);
  };
  transcript.stdout.push(`Validating ROCPD. Database file: ${database}`);
  const rules = await loadRules(validationRules, transcript);
  if (validationRules.length === 0)
    transcript.stdout.push("No rule file was given; name one with --validation-rules");
  if (rules.length === 0) return giveUp("No validation rules loaded. Exiting.");
  transcript.stdout.push(`Total rules loaded: ${rules.length}`);
  if (!existsSync(database)) return giveUp(`Error: Database file '${database}' not found`);
  const queries = new Queries(database, timeout);
  try {
    await new DatabaseJudge(database, queries, options, transcript).judge(rules);
    return transcript.finish(NOT_VALID);
  } catch (error) {
    if (error instanceof DamagedFile || error instanceof QueryError)
      return giveUp(`SQLite error: ${error.message}`);
    throw error;
  } finally {
    await queries.close();
  }
}
