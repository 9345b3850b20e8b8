import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { refuseUnknownOptions } from "../engine/options.js";
import type { Spelt } from "../engine/spelling.js";
import type { PathInput } from "../readers/inputs.js";
import { UsageError } from "../support/errors.js";
import { replaceFile } from "../support/replace-file.js";
import { listFew } from "../support/wording.js";
import { type NamedSummary, refuseUnusable } from "./compare/comparable.js";
import { mergeGates } from "./compare/gates.js";
import { compareSummaries } from "./compare/index.js";
import type { Comparison } from "./comparison.js";
import { Summarizer } from "./measure/index.js";
import {
  type CompareOptions,
  GATE_KEYS,
  gatesOf,
  jobOptionsOf,
  SUMMARY_KEYS,
  type SummaryOptions,
  selectionOf,
} from "./options.js";
import { formatStored, holdsSummary, isPlaceForSummary, parseSummary, readSummary } from "./stored.js";
import { describeSelection, type Selection, type Summary } from "./summary.js";

type Paths = PathInput | readonly PathInput[];

/** The paths of a run, a job or repeats; the path of a stored summary; or a summary. */
export type Measured = Paths | Summary;

const isSummary = (side: Measured): side is Summary =>
  typeof side === "object" && side !== null && "format" in side;

function pathsOf(side: Measured): string[] {
  return (isSummary(side) ? [] : ([side].flat() as PathInput[])).map((path) =>
    path instanceof URL
      ? fileURLToPath(path)
      : typeof path === "object" && path && "path" in path
        ? path.path
        : String(path),
  );
}

/** The side as a summary, if it is one already. */
async function storedSummary(side: Measured): Promise<Summary | undefined> {
  if (isSummary(side)) return parseSummary(side, "the summary");
  const paths = pathsOf(side);
  const stored = paths.find(holdsSummary);
  if (stored && paths.length > 1)
    throw new UsageError(`${stored} is a stored summary, which cannot be joined with other paths`);
  return stored ? readSummary(stored) : undefined;
}

/** Finds a side's files, so that a wrong path is refused before the other side is read. */
async function open(
  side: Measured,
  stored: Summary | undefined,
  options: SummaryOptions,
  selection: Selection | undefined,
  isBrief: boolean,
): Promise<() => Promise<Summary>> {
  const summarizer = stored
    ? undefined
    : await Summarizer.open(side as Paths, jobOptionsOf(options), selection, isBrief);
  if (stored && selection && describeSelection({ selection }) !== describeSelection(stored)) {
    const held = describeSelection(stored) || "all kernels";
    throw new UsageError(
      `${nameOf(side)} is a summary of ${held}, not of ${describeSelection({ selection })}`,
    );
  }
  await options.hooks?.onFound?.([...pathsOf(side), ...(summarizer?.files ?? [])]);
  return async () => stored ?? summarizer!.finish();
}

const nameOf = (side: Measured) => listFew(pathsOf(side), 2) || "the summary";

/** Checks the runs at these paths, and says what they measured. Throws `UsageError` if that is nothing, or a file is damaged. */
export function summarize<const Given>(
  paths: Paths,
  options?: Spelt<Given, SummaryOptions>,
): Promise<Summary>;
export async function summarize(paths: Paths, options: SummaryOptions = {}): Promise<Summary> {
  refuseUnknownOptions(options, SUMMARY_KEYS, ["hooks"]);
  return (await open(paths, await storedSummary(paths), options, selectionOf(options), false))();
}

async function usable(side: Measured, read: () => Promise<Summary>): Promise<NamedSummary> {
  const named = { ...(await read()), name: nameOf(side) };
  refuseUnusable(named);
  return named;
}

/** Says whether `after` is slower than `before`. Throws `UsageError` if they cannot be compared. */
export function compare<const Given>(
  before: Measured,
  after: Measured,
  options?: Spelt<Given, CompareOptions>,
): Promise<Comparison>;
export async function compare(
  before: Measured,
  after: Measured,
  options: CompareOptions = {},
): Promise<Comparison> {
  refuseUnknownOptions(options, [...SUMMARY_KEYS, ...GATE_KEYS, "update"], ["hooks"]);
  const gate = mergeGates(await gatesOf(options));
  const [path, ...more] = pathsOf(before);
  const place = path !== undefined && more.length === 0 && isPlaceForSummary(path) ? path : undefined;
  const isUpdate = place !== undefined && options.update === true;
  if (place && !isUpdate && !existsSync(place)) {
    const flags = "--update (pytest: --rocprof-update; vitest: -u)";
    throw new UsageError(`${place} does not exist; ${flags} stores the summary of ${nameOf(after)} there`);
  }
  // A summary that is about to be renewed may be past reading.
  const first = await storedSummary(before).catch((error) => (isUpdate ? undefined : Promise.reject(error)));
  const second = await storedSummary(after);
  const selection = selectionOf(options) ?? first?.selection ?? second?.selection;
  const readBefore = isUpdate ? undefined : await open(before, first, options, selection, true);
  const readAfter = await open(after, second, options, selection, !isUpdate);
  if (readBefore)
    return compareSummaries([await usable(before, readBefore), await usable(after, readAfter)], gate);

  const { name, ...summary } = await usable(after, readAfter);
  const comparison = compareSummaries(
    [
      { ...summary, name: place! },
      { ...summary, name },
    ],
    gate,
  );
  replaceFile(place!, formatStored(summary));
  return { ...comparison, updated: place! };
}
