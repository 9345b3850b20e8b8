import type { Int } from "../../model/int.js";
import { isObject, type JsonObject, type JsonValue } from "./scanner.js";

// Each gives its argument if it has the type, and otherwise nothing.

export function asObject(value: JsonValue | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: JsonValue | undefined): JsonValue[] {
  return Array.isArray(value) ? value : [];
}

export function asInt(value: JsonValue | undefined): Int | undefined {
  return typeof value === "bigint" || Number.isSafeInteger(value) ? (value as Int) : undefined;
}

export function asFloat(value: JsonValue | undefined): number | undefined {
  return typeof value === "bigint" || typeof value === "number" ? Number(value) : undefined;
}

export function asText(value: JsonValue | undefined): string | undefined {
  return typeof value === "string" ? value : undefined;
}
