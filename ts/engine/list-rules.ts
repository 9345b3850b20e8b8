import { type JSONSchema, toJSONSchema } from "zod/v4/core";
import type { Domain } from "../model/domains/index.js";
import type { Format } from "../model/format.js";
import type { Level } from "./config/schema.js";
import type { OfferedRule } from "./offered-rule.js";
import type { CheckOptions } from "./options.js";
import { loadSettings } from "./plan.js";
import { matchRuleIds } from "./select.js";

export interface OptionSummary {
  name: string;
  /** In words. */
  type: string;
  required: boolean;
  default?: unknown;
  description?: string | undefined;
}

export interface RuleSummary {
  id: string;
  description: string;
  /** As the config leaves it. */
  severity: Level;
  hint?: string | undefined;
  needs: readonly Domain[];
  /** Empty if it judges every format. */
  formats: readonly Format[];
  dependsOn: readonly string[];
  options: OptionSummary[];
}

type Schema = JSONSchema.BaseSchema;

function typeInWords({ type, enum: values, anyOf, items }: Schema): string {
  if (values) return values.join(" or ");
  if (anyOf) return anyOf.map(typeInWords).join(" or ");
  if (type === "array") return `list of ${typeInWords((items ?? {}) as Schema)}`;
  return [type ?? "any"].flat().join(" or ");
}

function optionsOf({ rule }: OfferedRule): OptionSummary[] {
  if (!rule.options) return [];
  const { properties = {}, required = [] } = toJSONSchema(rule.options, {
    io: "input",
    unrepresentable: "any",
  });
  return Object.entries(properties as Record<string, Schema>).map(([name, schema]) => ({
    name,
    type: typeInWords(schema),
    required: required.includes(name),
    default: schema.default,
    description: schema.description,
  }));
}

function summarize(entry: OfferedRule): RuleSummary {
  const { id, description, severity = "error", hint, needs = [], formats = [], dependsOn = [] } = entry.rule;
  const level = entry.isOff ? "off" : (entry.severity ?? severity);
  return { id, description, severity: level, hint, needs, formats, dependsOn, options: optionsOf(entry) };
}

/** The rules that an id or a glob names, with those that a config adds. */
export async function listRules(
  pattern = "*",
  options: Pick<CheckOptions, "config"> = {},
): Promise<RuleSummary[]> {
  const { offered } = await loadSettings(options);
  const ids = matchRuleIds(
    pattern,
    offered.map(({ rule }) => rule.id),
  );
  return offered.filter(({ rule }) => ids.includes(rule.id)).map(summarize);
}

export function describeOption({ type, required, default: fallback, description }: OptionSummary): string {
  const traits = [
    type,
    required && "required",
    fallback !== undefined && `default ${JSON.stringify(fallback)}`,
  ];
  return `(${traits.filter(Boolean).join("; ")})${description ? ` ${description}` : ""}`;
}
