import * as z from "zod/mini";
import type { Comparison } from "../summary/comparison.js";
import { compare, type Measured, summarize } from "../summary/index.js";
import type { CompareOptions } from "../summary/options.js";
import type { ComparisonFormat, SummaryFormat } from "../summary/report/formats.js";
import { formatComparison, formatSummary } from "../summary/report/index.js";
import type { Summary } from "../summary/summary.js";
import { fileCache } from "./file-cache.js";
import { Inputs } from "./params.js";
import { type Method, method } from "./rpc.js";

/** These are checked where they are used, in the same words for every front end. */
const options = z.custom<CompareOptions>();
const side = z.custom<Measured>();

const withHooks = (given: CompareOptions, onProgress: () => void) => ({
  ...given,
  hooks: { onProgress, read: fileCache.read },
});

export const summaryMethods: Record<string, Method> = {
  summarize: method({ inputs: Inputs, options }, ({ inputs, options }, onProgress) =>
    summarize(inputs, withHooks(options, onProgress)),
  ),
  compare: method({ before: side, after: side, options }, ({ before, after, options }, onProgress) =>
    compare(before, after, withHooks(options, onProgress)),
  ),
  formatSummary: method(
    { summary: z.custom<Summary>(), format: z.custom<SummaryFormat>() },
    ({ summary, format }) => formatSummary(summary, format),
  ),
  formatComparison: method(
    { comparison: z.custom<Comparison>(), format: z.custom<ComparisonFormat>() },
    ({ comparison, format }) => formatComparison(comparison, format),
  ),
};
