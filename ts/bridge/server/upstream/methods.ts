import * as z from "zod/mini";
import { fileCache } from "../file-cache.js";
import { Found, Options } from "../params.js";
import { method } from "../rpc.js";
import { compareFormats } from "./compare-formats.js";

/** What stands behind the functions that rocprofiler-sdk's suites share. */
export const upstreamMethods = {
  compareFormats: method(
    {
      run: Found,
      options: Options,
      format: z.enum(["perfetto", "otf2", "rocpd"]),
      categories: z.array(z.string()),
    },
    async ({ run, options, format, categories }, onProgress) =>
      compareFormats(await fileCache.read(run, { domains: [] }, onProgress), format, categories, options),
  ),
};
