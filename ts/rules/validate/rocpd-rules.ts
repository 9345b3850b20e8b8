import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { withJson } from "../../readers/json/stream.js";
import { DamagedFile, Reading } from "../../readers/reader.js";
import { messageOf } from "../../support/errors.js";
import { describeMistake, validate } from "../../support/mistake.js";
import type { RuleContext } from "../rule.js";
import type { RocpdOptions } from "./options.js";

/** What each comparison demands of the order of the result and the expected value, which is NaN if they have none. */
export const COMPARISONS = {
  equals: (order: number) => order === 0,
  not_equals: (order: number) => order !== 0,
  greater_than: (order: number) => order > 0,
  less_than: (order: number) => order < 0,
  greater_than_or_equal: (order: number) => order >= 0,
  less_than_or_equal: (order: number) => order <= 0,
};

// Not strict, as newer files have further keys.
const query = z.object({
  query: z.string(),
  expected_result: z.union([z.number(), z.bigint(), z.string(), z.boolean(), z.null()]),
  comparison: z._default(z.enum(Object.keys(COMPARISONS) as (keyof typeof COMPARISONS)[]), "equals"),
  description: z.string(),
  error_message: z.string(),
  requires: z.nullish(z.string()),
  gpu_category_to_skip: z.nullish(z.array(z.string())),
});

const table = z
  .object({
    name: z.nullish(z.string()),
    name_prefix: z.nullish(z.string()),
    required_columns: z.array(z.string()),
    min_rows: z._default(z.number(), 1),
    validation_queries: z._default(z.array(query), []),
  })
  .check(z.refine(({ name, name_prefix }) => !name !== !name_prefix, "must have either name or name_prefix"));

const ruleFile = z.object({ required_tables: z.array(table) });

export type TableRule = z.infer<typeof table>;
export type QueryRule = z.infer<typeof query>;

/** The rules of all the files. Of one that does not load, it reports why and gives undefined. */
export async function loadTableRules({
  options,
  report,
}: RuleContext<RocpdOptions>): Promise<TableRule[] | undefined> {
  const rules: TableRule[] = [];
  for (const path of options.validationRules) {
    try {
      const value = await withJson(new Reading({ path, name: path }, { domains: [] }), (json) =>
        json.value(),
      );
      rules.push(
        ...validate(ruleFile, value, (mistake) => new DamagedFile(describeMistake(mistake))).required_tables,
      );
    } catch (error) {
      const message = `Error loading rules file: ${existsSync(path) ? messageOf(error) : "not found"}`;
      return void report({ message, at: { file: path, ...(error instanceof DamagedFile && error.place) } });
    }
  }
  return rules;
}
