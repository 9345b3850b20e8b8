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
const ONLY_A_REFERENCE = /^\$\{([^{}]*)\}$/;
const PATTERN_KEYS: readonly PropertyKey[] = ["pass", "passAll", "fail", "skip"];

function lookUp(name: string, path: KeyPath, variables: Variables, document: UserDocument): unknown {
  if (Object.hasOwn(variables, name)) return variables[name]!();
  const [, key, fallback] = FROM_ENVIRONMENT.exec(name) ?? [];
  if (key === undefined) {
    const advice = `write $\${${name}} for the text itself${offer(name, [...Object.keys(variables), "env.NAME"])}`;
    throw document.error(path, `there is no variable \${${name}}; ${advice}`);
  }
  const value = process.env[key] || (fallback ?? process.env[key]);
  if (value === undefined) throw document.error(path, `the environment variable ${key} is not set`);
  return value;
}

function replaceReferences(
  text: string,
  isPattern: boolean,
  find: (name: string) => unknown,
  isVariable = (_name: string) => true,
): string {
  return text.replace(REFERENCE, (whole, isEscaped: string, name: string) => {
    if (!isVariable(name)) return whole;
    if (isEscaped) return `\${${name}}`;
    return isPattern ? literalPattern(String(find(name))) : String(find(name));
  });
}

function mapTexts<T>(value: T, path: KeyPath, change: (text: string, path: KeyPath) => unknown): T {
  if (typeof value === "string") return change(value, path) as T;
  if (typeof value !== "object" || value === null) return value;
  const inner = (item: unknown, key: PropertyKey) => mapTexts(item, [...path, key], change);
  if (Array.isArray(value)) return value.map(inner) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item, key)])) as T;
}

/** A copy of a part of a spec in which each `${name}` is replaced, except in expectations. */
export function substitute<T>(value: T, place: KeyPath, variables: Variables, document: UserDocument): T {
  return mapTexts(value, place, (text, path) => {
    if (path.slice(0, -1).includes("expect")) return text;
    if (text.includes("\0")) throw document.error(path, "it holds a NUL character");
    const isPattern = PATTERN_KEYS.includes(path.at(-2) ?? "");
    return replaceReferences(text, isPattern, (name) => lookUp(name, path, variables, document));
  });
}

/**
 * The same for expectations. They describe text from a profile, so there a `${name}` that is no variable stays
 * as it is. A variable that stands alone keeps its type.
 */
export function substituteInExpectations<T>(
  value: T,
  place: KeyPath,
  variables: Variables,
  document: UserDocument,
): T {
  const isVariable = (name: string) => Object.hasOwn(variables, name) || FROM_ENVIRONMENT.test(name);
  return mapTexts(value, place, (text, path) => {
    const find = (name: string) => lookUp(name, path, variables, document);
    const isPattern = path.at(-1) === "matches";
    const [, alone = ""] = ONLY_A_REFERENCE.exec(text) ?? [];
    return isVariable(alone) && !isPattern
      ? find(alone)
      : replaceReferences(text, isPattern, find, isVariable);
  });
}
