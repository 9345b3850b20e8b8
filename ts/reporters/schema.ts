import * as z from "zod/mini";
import { ASPECTS } from "../model/aspects.js";
import { RELATIONS } from "../model/passes/names.js";
import type { Report } from "../model/report.js";

export const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  schema.check(z.describe(description));

const amount = z.int().check(z.nonnegative());
const nanoseconds = described(z.string().check(z.regex(/^-?\d+$/)), "Nanoseconds, as a decimal string.");

const location = z.object({
  file: z.string(),
  pointer: z.optional(described(z.string(), "A JSON pointer.")),
  line: z.optional(described(amount, "From 1.")),
  offset: z.optional(described(amount, "In bytes; in a gzipped file, of the uncompressed data.")),
  table: z.optional(z.string()),
  row: z.optional(described(z.int(), "A row id of `table`.")),
});

const record = z.object({
  location,
  domain: z.string(),
  cells: described(z.record(z.string(), z.string()), "By column. Integers are exact decimal strings."),
  wholeName: z.optional(described(z.string(), "Set if its name is too long for `cells`.")),
});

const finding = z.object({
  message: z.string(),
  severity: z.enum(["error", "warning"]),
  locations: z.array(location),
  records: z.optional(z.array(record)),
});

export const aspect = z.object({
  aspect: z.enum(ASPECTS),
  verdict: z.enum(["consistent", "doubtful", "wrong", "not-checked"]),
  reason: z.string(),
  counters: z.optional(described(z.array(z.string()), "The counters that it is about; without them, all.")),
  dead: z.optional(described(z.literal(true), "Set if those counters do not count at all.")),
});

export const gpu = z.object({ name: z.string(), architecture: z.optional(z.string()), count: amount });

const contents = z.object({
  gpus: z.array(gpu),
  records: described(z.record(z.string(), amount), "By domain. A record in several formats counts once."),
});

const result = z.object({
  rule: z.string(),
  status: z.enum(["passed", "failed", "warned", "not-applicable", "crashed"]),
  examined: described(amount, "Records looked at. One that is in three files counts three times."),
  violations: described(amount, "Exact, while `findings` holds only the first few."),
  findings: z.array(finding),
  merged: z.optional(described(amount, "Violations that are a further place of one of the `findings`.")),
  summary: z.optional(described(z.string(), "What was found or, if the rule is not applicable, why.")),
  hint: z.optional(described(z.string(), "The usual cause, or the profiler flag that mends it.")),
  accepted: z.optional(described(amount, "Violations that the config accepts; not in `violations`.")),
  undermines: z.optional(described(z.array(aspect), "What its violations put in doubt.")),
  remedy: z.optional(described(z.string(), "If it is not applicable, how to get this check.")),
});

const span = z.object({
  lane: described(z.string(), "A thread, a queue or a track."),
  domain: z.string(),
  name: z.string(),
  start: nanoseconds,
  end: nanoseconds,
  file: z.optional(described(z.string(), "Set if the finding is about this record.")),
});

const timeline = z.object({
  rule: z.string(),
  finding: described(amount, "The index in that rule's `findings`."),
  start: nanoseconds,
  end: nanoseconds,
  spans: z.array(span),
  thinned: described(z.array(z.string()), "The domains that have more records in this time than were kept."),
});

const kernelTime = z.object({
  name: z.string(),
  calls: amount,
  total: nanoseconds,
  median: z.optional(z.number()),
  p90: z.optional(z.number()),
});

const kernelViolations = z.object({ kernel: z.string(), byRule: z.record(z.string(), amount) });

const overview = z.object({
  kernels: z.array(kernelTime),
  otherKernels: z.optional(z.object({ names: amount, calls: amount, total: nanoseconds })),
  leftOut: z.optional(described(amount, "Records that are not in `kernels`, as a rule found them wrong.")),
  timelines: z.array(timeline),
  violations: z.optional(described(z.array(kernelViolations), "Exact counts for the kernels with most.")),
  descriptions: z.optional(described(z.record(z.string(), z.string()), "Of each rule, by its id.")),
});

const run = z.object({
  name: z.string(),
  ok: z.boolean(),
  strict: z.optional(described(z.literal(true), "Set if warnings count as failures.")),
  files: z.array(z.string()),
  results: z.array(result),
  contents: z.optional(contents),
  aspects: z.optional(described(z.array(aspect), "One verdict for each aspect, and for each counter.")),
  usable: z.optional(described(z.string(), "`aspects` in one sentence.")),
  overview: z.optional(overview),
});

const report = z.object({
  schemaVersion: z.literal(1),
  ok: z.boolean(),
  runs: z.array(run),
  results: described(z.array(result), "What concerns the runs together."),
  runsAre: z.optional(described(z.enum(RELATIONS), "How the runs relate, if the user said so.")),
  measurements: z.optional(
    described(
      z.array(z.object({ name: z.string(), runs: z.array(z.string()) })),
      "The runs that are passes of one measurement.",
    ),
  ),
  ignored: z.array(z.object({ file: z.string(), reason: z.string() })),
}) satisfies z.ZodMiniType<Report>;

report.register(z.globalRegistry, { title: "rocprof-check report" });
for (const [id, schema] of Object.entries({
  location,
  record,
  finding,
  aspect,
  result,
  span,
  timeline,
  overview,
  run,
})) {
  z.globalRegistry.add(schema, { id });
}

/** The published schema allows keys that it does not know, since a later version may add some. */
export function reportJsonSchema({ allowsOtherKeys = true } = {}) {
  return z.toJSONSchema(report, { io: allowsOtherKeys ? "input" : "output" });
}
