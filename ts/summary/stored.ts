import { existsSync, readFileSync, statSync } from "node:fs";
import { ranked } from "../engine/launches.js";
import { formatJson } from "../reporters/json.js";
import { ascending } from "../support/ascending.js";
import { messageOf, UsageError } from "../support/errors.js";
import { readHead } from "../support/head.js";
import type { Mistake } from "../support/mistake.js";
import { type Activity, describeShape, SUMMARY_FORMAT, type Summary } from "./summary.js";

const MAX_MEGABYTES = 256;
const SIGN = new RegExp(`"format"\\s*:\\s*"${SUMMARY_FORMAT}"`);

export function holdsSummary(path: string): boolean {
  return Boolean(statSync(path, { throwIfNoEntry: false })?.isFile()) && SIGN.test(readHead(path).toString());
}

/** True if writing a summary there loses nothing but an older one. */
export function isPlaceForSummary(path: string): boolean {
  return existsSync(path) ? holdsSummary(path) : /\.json$/i.test(path);
}

type Order = <T extends Pick<Activity, "calls">>(items: T[], keyOf: (item: T) => string) => T[];

const byKey: Order = (items, keyOf) => items.sort((a, b) => ascending(keyOf(a), keyOf(b)));

/** The entry for all other shapes stays last. */
function inOrder(summary: Summary, order: Order): Summary {
  const activities = (some: Activity[]) => order([...some], ({ domain, name }) => `${domain} ${name}`);
  const kernels = summary.kernels.map((kernel) => ({
    ...kernel,
    shapes: [
      ...order(kernel.shapes.filter(describeShape), describeShape),
      ...kernel.shapes.filter((shape) => !describeShape(shape)),
    ],
  }));
  return {
    ...summary,
    kernels: order(kernels, ({ name }) => name),
    copies: activities(summary.copies),
    calls: activities(summary.calls),
  };
}

/** The line breaks inside a launch shape, which is the only thing that is nested so deeply. */
const WITHIN_SHAPE = /\n {10,}|\n {8}(?=\})/g;

/** By name and with a line for each shape, so that a renewed file differs only in its figures. */
export function formatStored(summary: Summary): string {
  return formatJson(inOrder(summary, byKey)).replace(WITHIN_SHAPE, " ");
}

/** Throws `UsageError` that names the key at fault. */
export async function parseSummary(value: unknown, name: string): Promise<Summary> {
  const [{ summarySchema }, { describeMistake, validate }] = await Promise.all([
    import("./schema.js"),
    import("../support/mistake.js"),
  ]);
  const refusal = (mistake: Mistake) => new UsageError(`${name}: ${describeMistake(mistake)}`);
  return inOrder(validate(summarySchema, value, refusal), ranked);
}

export function readSummary(path: string): Promise<Summary> {
  if (statSync(path).size > MAX_MEGABYTES * 2 ** 20)
    throw new UsageError(`${path} is larger than ${MAX_MEGABYTES} MB`);
  const text = new TextDecoder().decode(readFileSync(path));
  try {
    return parseSummary(JSON.parse(text), path);
  } catch (error) {
    // It is a file that people commit, and renew on several branches.
    const conflict = text.split("\n").findIndex((line) => line.startsWith("<<<<<<<"));
    if (conflict >= 0)
      throw new UsageError(
        `${path}, line ${conflict + 1}: a merge conflict; take either side, and store the summary again`,
      );
    throw new UsageError(`${path} is not valid JSON: ${messageOf(error)}`);
  }
}
