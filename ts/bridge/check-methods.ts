import * as z from "zod/mini";
import { check } from "../engine/check.js";
import { holdsJob } from "../engine/holds-job.js";
import { inspect } from "../engine/inspect.js";
import { writeReport } from "../engine/outputs.js";
import { onlyGroupOf } from "../engine/passes/open-passes.js";
import { openRun } from "../engine/run.js";
import type { Report, RuleResult, RunReport } from "../model/report.js";
import { findWholeRuns } from "../readers/discover.js";
import { formatReport, knownFormat } from "../reporters/index.js";
import { formatClosing, formatResult, formatRun } from "../reporters/text.js";
import { cachedRun, fileCache } from "./file-cache.js";
import { Found, Inputs, Options } from "./params.js";
import { method } from "./rpc.js";

export const checkMethods = {
  check: method({ inputs: Inputs, options: Options }, ({ inputs, options }, onProgress) =>
    check(inputs, { ...options, onProgress, read: fileCache.read }),
  ),

  inspect: method({ inputs: Inputs }, ({ inputs }) => inspect(inputs)),

  findRuns: method({ inputs: Inputs }, async ({ inputs }) => ({ runs: await findWholeRuns(inputs) })),

  holdsJob: method({ inputs: Inputs }, ({ inputs }) => holdsJob(inputs)),

  findPasses: method({ inputs: Inputs }, async ({ inputs }) => onlyGroupOf(await findWholeRuns(inputs))),

  // biome-ignore lint/complexity/useLiteralKeys: the member is private
  findRun: method({ inputs: Inputs }, async ({ inputs }) => (await openRun(inputs))["found"]),

  checkRun: method(
    { run: Found, options: Options, isOnly: z.optional(z.boolean()) },
    ({ run, options, isOnly }, onProgress) =>
      cachedRun(run, onProgress).checkAs(isOnly ? "the only run" : "one of a job", options),
  ),

  checkFormat: method({ format: z.string() }, ({ format }) => knownFormat(format)),

  formatResult: method({ result: z.custom<RuleResult>() }, ({ result }) => formatResult(result)),

  formatRun: method({ run: z.custom<RunReport>() }, ({ run }) => formatRun(run)),

  formatClosing: method({ report: z.custom<Report>() }, ({ report }) => formatClosing(report)),

  formatReport: method({ report: z.custom<Report>(), format: z.string() }, ({ report, format }) =>
    formatReport(report, knownFormat(format)),
  ),

  writeReport: method(
    { report: z.custom<Report>(), format: z.string(), file: z.string(), options: z.optional(Options) },
    ({ report, format, file, options }) =>
      writeReport(report, { format: knownFormat(format), file }, options),
  ),
};
