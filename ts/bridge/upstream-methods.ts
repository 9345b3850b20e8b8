import * as z from "zod/mini";
import { checkSamples } from "../validators/suites/check-samples.js";
import { compareFormats } from "../validators/suites/compare-formats.js";
import { fileCache } from "./file-cache.js";
import { Found, Options } from "./params.js";
import { method } from "./rpc.js";

/** What stands behind the functions that rocprofiler-sdk's suites share. */
export const upstreamMethods = {
  compareFormats: method(
    {
      run: Found,
      options: Options,
      format: z.enum(["perfetto", "otf2", "rocpd", "csv"]),
      categories: z.array(z.string()),
    },
    async ({ run, options, format, categories }, onProgress) =>
      compareFormats(await fileCache.read(run, { domains: [] }, onProgress), format, categories, options),
  ),

  checkSamples: method(
    {
      run: Found,
      options: Options,
      workload: z.enum(["exec-mask", "all-agents", "gfx9"]),
      sampling: z.optional(z.enum(["host_trap", "stochastic"])),
      allSampled: z.optional(z.boolean()),
    },
    async ({ run, options, ...check }, onProgress) =>
      checkSamples(await fileCache.read(run, { domains: [] }, onProgress), check, options),
  ),
};
