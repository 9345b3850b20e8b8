import type { Int } from "../../model/int.js";
import { ByteWindow, PADDING } from "../byte-window.js";
import { DamagedFile } from "../reader.js";
import { isObject, type JsonObject, JsonScanner, type JsonValue, OUT_OF_BYTES } from "./scanner.js";

const emptyWindow = (size: number) => new ByteWindow({ read: () => 0, close() {} }, size);

/** A database has a text in each of many rows, and making room for one takes longer than parsing it. */
const SHARED_BYTES = 4096;
const sharedWindow = emptyWindow(SHARED_BYTES);

/** A small JSON text with exact integers; undefined if it is malformed. */
export function parseJson(text: string): JsonValue | undefined {
  // The spaces tell the scanner that a number at the end is not cut off.
  const padded = `${text}    `;
  const size = Buffer.byteLength(padded);
  const window = size <= SHARED_BYTES ? sharedWindow : emptyWindow(size);
  window.end = window.bytes.write(padded);
  window.bytes.fill(0, size, size + PADDING);
  try {
    return new JsonScanner(window).value();
  } catch (error) {
    if (error === OUT_OF_BYTES || error instanceof DamagedFile) return undefined;
    throw error;
  }
}

// Each gives its argument if it has the type, and otherwise nothing.

export function asObject(value: JsonValue | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: JsonValue | undefined): JsonValue[] {
  return Array.isArray(value) ? value : [];
}

export function asInt(value: unknown): Int | undefined {
  return typeof value === "bigint" || Number.isSafeInteger(value) ? (value as Int) : undefined;
}

export function asFloat(value: JsonValue | undefined): number | undefined {
  return typeof value === "bigint" || typeof value === "number" ? Number(value) : undefined;
}

export function asText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
