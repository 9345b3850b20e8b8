import * as z from "zod/mini";
import type { Selectable } from "../../formula/fields/field.js";
import { DOMAINS, isColumn } from "../../model/domains/index.js";
import { FORMATS } from "../../model/format.js";
import type { Assertions, Bounds, Expectation } from "./language.js";

const SELECTABLE = [...Object.keys(DOMAINS), "run", "file"] as Selectable[];

export function oneOrMore<T extends z.ZodMiniType>(item: T) {
  return z.union([item, z.array(item).check(z.minLength(1))]);
}

/** An empty one would assert nothing. */
function filled<T extends z.ZodMiniType<object>>(schema: T): T {
  return schema.check(
    z.refine((value) => Object.values(value).some((part) => part !== undefined), "it must not be empty"),
  );
}

/** zod drops the key `__proto__`, which can be a kernel's name. So it passes through zod with a space after it. */
function keepingAnyName<T extends z.ZodMiniType<object>>(record: T) {
  const renaming = (from: string, to: string) => (value: unknown) =>
    Object.hasOwn(Object(value), from)
      ? Object.fromEntries(Object.entries(value!).map(([key, part]) => [key === from ? to : key, part]))
      : value;
  const hidden = z.pipe(z.transform(renaming("__proto__", "__proto__ ")), record);
  return hidden.check(z.overwrite(renaming("__proto__ ", "__proto__"))) as unknown as T;
}

const amount = z.union([z.number(), z.bigint(), z.string()]);
const scalar = z.union([z.string(), z.number(), z.bigint(), z.boolean()]);

const bounds: z.ZodMiniType<Bounds> = filled(
  z.strictObject({
    min: z.optional(amount),
    max: z.optional(amount),
    above: z.optional(amount),
    below: z.optional(amount),
    multipleOf: z.optional(amount),
    matches: z.optional(z.string()),
    not: z.optional(z.lazy(() => condition)),
  }),
);

const item = z.union([scalar, bounds]);
const condition = oneOrMore(item);
const byColumn = <T extends z.ZodMiniType>(value: T) => filled(keepingAnyName(z.record(z.string(), value)));
const test = oneOrMore(z.union([z.string(), byColumn(condition)]));
const items = z.array(item).check(z.minLength(1));

const groups = byColumn(z.union([z.number(), z.lazy(() => assertions)]));

const assertionKeys = {
  per: z.optional(oneOrMore(z.string())),
  count: z.optional(condition),
  each: z.optional(test),
  total: z.optional(test),
  set: z.optional(byColumn(items)),
  includes: z.optional(byColumn(items)),
  sequence: z.optional(byColumn(z.union([items, z.strictObject({ repeat: items })]))),
  same: z.optional(oneOrMore(z.string())),
  groups: z.optional(groups),
  others: z.optional(z.enum(["allowed", "forbidden"])),
  optional: z.optional(z.boolean()),
};

const assertions: z.ZodMiniType<Assertions> = z.strictObject(assertionKeys);

const domain = z.enum(SELECTABLE);

/** For the two ways in which a first expectation is usually written. */
function adviceOn(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type")
    return "each expectation goes under a name of your own: NAME: { select: DOMAIN }";
  const isTest = issue.code === "unrecognized_keys" && isColumn(issue.keys[0]!);
  return isTest ? 'unknown key; a test of a column goes under "where" or "each"' : undefined;
}

const expectation: z.ZodMiniType<Expectation> = z.strictObject(
  {
    select: oneOrMore(domain),
    where: z.optional(test),
    format: z.optional(z.enum(FORMATS)),
    scope: z.optional(z.enum(["run", "job"])),
    order: z.optional(z.string()),
    description: z.optional(z.string()),
    ...assertionKeys,
  },
  { error: adviceOn },
);

const NAME_RULE = "a name cannot be empty, start or end with a space, or hold a comma, * or /";

export const expectationsSchema = z.record(
  z.string().check(z.regex(/^(?!\s)[^,*/]+(?<!\s)$/, NAME_RULE)),
  expectation,
  { error: adviceOn },
);

/** The parts that recur, by the names that they have in the published schema. */
export const NAMED_SCHEMAS = {
  scalar,
  amount,
  bounds,
  item,
  items,
  condition,
  test,
  groups,
  assertions,
  domain,
  expectation,
};
