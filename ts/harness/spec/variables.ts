import type { UserDocument } from "../../engine/config/document.js";
import type { KeyPath } from "../../support/mistake.js";
import { offer } from "../../support/suggest.js";
import { literalPattern } from "../patterns/dialect.js";

/** Each value is found only if it is used. */
export type Variables = Record<string, () => unknown>;

/** Holds the place of `${output}` until a declaration is expanded, for each of its tests has its own. */
export const OWN_OUTPUT = "\0";

const REFERENCE = /\$(\$?)\{([^{}]*)\}/g;
const FROM_ENVIRONMENT = /^env\.(\w+)(?::-(.*))?$/s;
const PATTERN_KEYS: readonly PropertyKey[] = ["pass", "fail", "skip"];

function substituteText(text: string, path: KeyPath, variables: Variables, document: UserDocument): string {
  if (text.includes("\0")) throw document.error(path, "it holds a NUL character");
  const lookUp = (name: string) => {
    if (Object.hasOwn(variables, name)) return String(variables[name]!());
    const [, key, fallback] = FROM_ENVIRONMENT.exec(name) ?? [];
    if (key === undefined) {
      const advice = `write $\${${name}} for the text itself${offer(name, [...Object.keys(variables), "env.NAME"])}`;
      throw document.error(path, `there is no variable \${${name}}; ${advice}`);
    }
    const value = process.env[key] || (fallback ?? process.env[key]);
    if (value === undefined) throw document.error(path, `the environment variable ${key} is not set`);
    return value;
  };
  const isPattern = PATTERN_KEYS.includes(path.at(-2) ?? "");
  return text.replace(REFERENCE, (_, isEscaped: string, name: string) => {
    if (isEscaped) return `\${${name}}`;
    return isPattern ? literalPattern(lookUp(name)) : lookUp(name);
  });
}

/** A copy of a part of a spec in which each `${name}` is replaced. */
export function substitute<T>(value: T, path: KeyPath, variables: Variables, document: UserDocument): T {
  if (typeof value === "string") return substituteText(value, path, variables, document) as T;
  if (typeof value !== "object" || value === null || path.at(-1) === "expect") return value;
  const inner = (item: unknown, key: PropertyKey) => substitute(item, [...path, key], variables, document);
  if (Array.isArray(value)) return value.map(inner) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item, key)])) as T;
}
