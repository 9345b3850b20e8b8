import * as z from "zod/mini";
import { DOMAINS, isDomain } from "../../model/domains/index.js";
import { UsageError } from "../../model/errors.js";
import { describePlace } from "../../model/location.js";
import type { Profile } from "../../model/profile.js";
import { didYouMean } from "../../model/suggest.js";
import { typesOf, writeColumns } from "./columns.js";
import { fileCache } from "./file-cache.js";
import { Found } from "./params.js";
import { method } from "./rpc.js";
import { SLICE_TYPES, sliceRows } from "./slices.js";

/** An empty table must not stand for a file that could not be read. */
function refuseDamage({ files }: Profile): void {
  for (const { name, problems } of files) {
    const damage = problems.damaged?.examples[0];
    if (!damage) continue;
    const place = describePlace(damage.place);
    throw new UsageError(`${name}${place && `, ${place}`}: ${damage.message}`);
  }
}

export const tableMethods = {
  table: method(
    { run: Found, domain: z.string(), file: z.string() },
    async ({ run, domain, file }, onProgress) => {
      if (!isDomain(domain)) {
        throw new UsageError(`there is no domain "${domain}"${didYouMean(domain, Object.keys(DOMAINS))}`);
      }
      const profile = await fileCache.read(run, { domains: [domain] }, onProgress);
      const tables = profile.preferred(domain);
      if (tables.length === 0) refuseDamage(profile);
      return writeColumns(file, typesOf(domain, tables), tables);
    },
  ),

  slices: method({ run: Found, file: z.string() }, async ({ run, file }, onProgress) => {
    if (run.files.some(({ format }) => format !== "perfetto")) {
      throw new UsageError(`${run.files[0]!.name} is not a Perfetto trace`);
    }
    const profile = await fileCache.read(run, { domains: [] }, onProgress);
    refuseDamage(profile);
    return writeColumns(file, SLICE_TYPES, [sliceRows(profile)]);
  }),
};
