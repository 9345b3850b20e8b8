import { existsSync, readFileSync, statSync } from "node:fs";
import { messageOf, UsageError } from "../support/errors.js";
import { readHead } from "../support/head.js";
import { SUMMARY_FORMAT, type Summary } from "./summary.js";

const MAX_MEGABYTES = 256;
const SIGN = new RegExp(`"format"\\s*:\\s*"${SUMMARY_FORMAT}"`);

export function holdsSummary(path: string): boolean {
  return Boolean(statSync(path, { throwIfNoEntry: false })?.isFile()) && SIGN.test(readHead(path).toString());
}

/** True if writing a summary there loses nothing but an older one. */
export function isPlaceForSummary(path: string): boolean {
  return existsSync(path) ? holdsSummary(path) : /\.json$/i.test(path);
}

/** Throws `UsageError` that names the key at fault. */
export async function parseSummary(value: unknown, name: string): Promise<Summary> {
  const [{ summarySchema }, { describeMistake, validate }] = await Promise.all([
    import("./schema.js"),
    import("../support/mistake.js"),
  ]);
  return validate(summarySchema, value, (mistake) => new UsageError(`${name}: ${describeMistake(mistake)}`));
}

export function readSummary(path: string): Promise<Summary> {
  if (statSync(path).size > MAX_MEGABYTES * 2 ** 20)
    throw new UsageError(`${path} is larger than ${MAX_MEGABYTES} MB`);
  try {
    return parseSummary(JSON.parse(new TextDecoder().decode(readFileSync(path))), path);
  } catch (error) {
    throw new UsageError(`${path} is not valid JSON: ${messageOf(error)}`);
  }
}
