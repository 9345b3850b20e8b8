import * as z from "zod/mini";
import { mergeGroup, refuseUnmerged } from "../engine/passes/open-passes.js";
import { type Domain, knownDomain } from "../model/domains/index.js";
import { describeLocation } from "../model/location.js";
import type { Profile } from "../model/profile.js";
import type { RunGroup } from "../readers/groups.js";
import { shownTrace } from "../rules/shared/shown-trace.js";
import { UsageError } from "../support/errors.js";
import { withFields, writeColumns } from "./columns.js";
import { cachedRun, fileCache } from "./file-cache.js";
import { Found } from "./params.js";
import { method } from "./rpc.js";
import { SLICE_TYPES, sliceRows } from "./slices.js";
import { traceTable } from "./trace-tables.js";

/** Throws for a file that could not be read, as an empty table would look like a run without records. */
function refuseDamage({ files }: Profile): void {
  for (const { name, problems } of files) {
    const damage = problems.damaged?.examples[0];
    if (damage)
      throw new UsageError(`${describeLocation({ file: name, ...damage.place })}: ${damage.message}`);
  }
}

const readTrace: typeof fileCache.read = async (run, options, onProgress) => {
  if (run.files.some(({ format }) => format !== "perfetto"))
    throw new UsageError(`${run.files[0]!.name} is not a Perfetto trace`);
  const profile = await fileCache.read(run, options, onProgress);
  refuseDamage(profile);
  return profile;
};

function writeTable(file: string, profile: Profile, domain: Domain) {
  const tables = profile.preferred(domain);
  if (tables.length === 0) refuseDamage(profile);
  return writeColumns(file, ...withFields(profile, domain, tables));
}

export const tableMethods = {
  table: method(
    { run: Found, domain: z.string(), file: z.string() },
    async ({ run, domain: name, file }, onProgress) => {
      const domain = knownDomain(name);
      return writeTable(file, await cachedRun(run, onProgress).holding(domain), domain);
    },
  ),

  mergedTable: method(
    { group: z.custom<RunGroup>(), domain: z.string(), file: z.string() },
    async ({ group, domain: name, file }, onProgress) => {
      const domain = knownDomain(name);
      const profile = await mergeGroup(group, (run, options) => fileCache.read(run, options, onProgress));
      refuseUnmerged(profile);
      return writeTable(file, profile, domain);
    },
  ),

  slices: method({ run: Found, file: z.string() }, async ({ run, file }, onProgress) =>
    writeColumns(file, SLICE_TYPES, [sliceRows(await readTrace(run, { domains: [] }, onProgress))]),
  ),

  traceTable: method(
    { run: Found, table: z.enum(["slice", "args", "samples"]), file: z.string() },
    async ({ run, table, file }, onProgress) => {
      const { files } = await readTrace(run, { domains: ["shown_trace", "slice_argument"] }, onProgress);
      return writeColumns(file, ...traceTable(shownTrace(files[0]!), table));
    },
  ),
};
