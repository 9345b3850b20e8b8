import { existsSync } from "node:fs";
import type { ProfileFile } from "../../model/file.js";
import { DamagedFile } from "../../readers/reader.js";
import { quoteName } from "../../readers/rocpd/database.js";
import { ascending } from "../../support/ascending.js";
import type { RuleContext } from "../rule.js";
import type { RocpdOptions } from "./options.js";
import { listText } from "./python-text.js";
import { Queries, QueryError } from "./queries.js";
import { COMPARISONS, type QueryRule, type TableRule } from "./rocpd-rules.js";

export type Step = "opened" | "table" | "passed" | "skipped" | "failed" | "detail" | "gave-up";

const USUAL_SECONDS = 20;

/** Numbers compare with numbers and text with text, as in Python. */
function orderOf(actual: unknown, expected: unknown): number {
  const isNumeric = (value: unknown) => ["number", "bigint", "boolean"].includes(typeof value);
  const isText = typeof actual === "string" && typeof expected === "string";
  if (!isText && !(isNumeric(actual) && isNumeric(expected))) return actual === expected ? 0 : Number.NaN;
  return ascending(actual, expected);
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

/** Says whether the database could be queried at all. */
export async function judgeDatabase(
  { options, examine, report }: RuleContext<RocpdOptions>,
  { path, name: file }: ProfileFile,
  rules: readonly TableRule[],
  onStep: (step: Step, text: string) => void = () => {},
): Promise<boolean> {
  const names = async (sql: string) => (await queries.rows(sql)).map(({ name }) => String(name));

  function fail(table: string | undefined, message: string, detail?: string): void {
    onStep("failed", message);
    if (detail) onStep("detail", detail);
    report({
      message: detail ? `${message}. ${detail.trim()}` : message,
      at: table ? { file, table } : { file },
    });
  }

  function giveUp(message: string): false {
    onStep("gave-up", message);
    report({ message, at: { file } });
    return false;
  }

  async function judgeRule(rule: TableRule, present: readonly string[]): Promise<void> {
    const { name, name_prefix: prefix, validation_queries: checks } = rule;
    examine(1 + checks.filter((query) => !whySkipped(query, options)).length);
    onStep("table", name || `${prefix}*`);
    const tables = present.filter((table) => (name ? table === name : table.startsWith(prefix!)));
    const absence = name ? `Required table '${name}' not found` : `No tables found with prefix '${prefix}'`;
    if (tables.length === 0) fail(undefined, `${absence} in database`);
    for (const table of tables)
      await judgeTable(table, rule).catch(failing(table, `Failed to validate table '${table}'`));
  }

  async function judgeTable(table: string, rule: TableRule): Promise<void> {
    const columns = await names(`PRAGMA table_info(${quoteName(table)})`);
    const missing = rule.required_columns.filter((name) => !columns.includes(name));
    if (missing.length > 0)
      return fail(table, `Table '${table}' missing required columns: ${listText(missing)}`);
    onStep("passed", `All required columns present in '${table}': ${listText(rule.required_columns)}`);
    const rows = Number((await queries.rows(`SELECT COUNT(*) AS n FROM ${quoteName(table)}`))[0]!.n);
    if (rows < rule.min_rows)
      return fail(table, `Table '${table}' has ${rows} rows, minimum required: ${rule.min_rows}`);
    onStep("passed", `Row count check passed for '${table}': ${rows} rows (minimum: ${rule.min_rows})`);
    const failure = `Failed to execute validation query on '${table}'`;
    for (const query of rule.validation_queries) {
      const reason = whySkipped(query, options);
      if (reason) onStep("skipped", `'${query.description}' on '${table}' (${reason})`);
      else await judgeQuery(table, query).catch(failing(table, failure, `Query: ${query.query}`));
    }
  }

  async function judgeQuery(table: string, rule: QueryRule): Promise<void> {
    const { comparison, expected_result: expected } = rule;
    const limit = options.strict ? 2 : 1;
    const [first, surplus] = await queries.rows(withTableName(rule.query, table), limit);
    const actual = first && ("count" in first ? first.count : Object.values(first)[0]);
    // No row at all satisfies only the expectation of none.
    const isCompared = first !== undefined || expected === null;
    if (isCompared && !surplus && COMPARISONS[comparison](orderOf(actual ?? null, expected))) {
      onStep("passed", `Validation query passed for '${table}': ${rule.description}`);
    } else {
      const got = surplus ? "more than one row" : (actual ?? "None");
      const detail = `   Expected: ${comparison} ${expected ?? "None"}, Got: ${got}`;
      fail(table, `${rule.error_message} (Table: '${table}')`, detail);
    }
  }

  function failing(table: string, message: string, detail?: string) {
    return (error: unknown) => {
      if (!(error instanceof QueryError)) throw error;
      fail(table, `${message}: ${error.message}`, detail);
    };
  }

  if (rules.length === 0) return giveUp("No validation rules loaded. Exiting.");
  if (!existsSync(path)) return giveUp(`Error: Database file '${file}' not found`);
  const queries = new Queries(path, options.timeout ?? USUAL_SECONDS);
  try {
    const tables = await names("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')");
    onStep("opened", file);
    for (const rule of rules) await judgeRule(rule, tables);
    return true;
  } catch (error) {
    if (error instanceof DamagedFile || error instanceof QueryError)
      return giveUp(`SQLite error: ${error.message}`);
    throw error;
  } finally {
    await queries.close();
  }
}
