import * as z from "zod/mini";
import { API_DOMAINS, type Domain } from "../../model/domains/index.js";
import { FORMAT_LABELS, type Format, traitsOf } from "../../model/format.js";
import { list } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { countDistinct, type Key } from "./shared.js";

/** The names that upstream's suites have for the domains. */
export const CATEGORIES = new Map<string, readonly Domain[]>([
  ["hip", ["hip_api"]],
  ["hsa", ["hsa_api"]],
  ["marker", ["marker_api"]],
  ["kernel", ["kernel_dispatch"]],
  ["memory_copy", ["memory_copy"]],
  ["memory_allocation", ["memory_allocation"]],
  ["rocdecode_api", ["rocdecode_api"]],
  ["rocjpeg_api", ["rocjpeg_api"]],
  ["counter_collection", ["counter_collection"]],
  ["scratch_memory", ["scratch_memory"]],
  ["agent", ["agent"]],
  ["regions", API_DOMAINS],
]);

/** Upstream's later suites have these, which have no domain here. */
const UNSERVED = ["ompt", "rocshmem_api"];

function whyUnknown(category: string): string {
  return UNSERVED.includes(category)
    ? `the category "${category}" is not served; compare the lengths of the two fixtures' rows in the test`
    : `there is no category "${category}"; use ${list([...CATEGORIES.keys()], "or")}`;
}

/** A regions file leaves out the calls that take no time. */
const ifRegion: Key = (table, row) =>
  table.cell("duration", row) === 0 || table.cell("name", row) === "roctxGetThreadId" ? undefined : {};

const agentAndCounter: Key = (table, row) => `${table.cell("agent", row)} ${table.cell("counter", row)}`;

const counterTrack: Key = (table, row) =>
  table.cell("track", row)?.includes(" PMC ") ? table.cell("track", row) : undefined;

const unlessMark: Key = (table, row) => (table.cell("operation", row) === "roctxMarkA" ? undefined : {});

export const categoryCounts = defineRule({
  id: "compat/category-counts",
  description: "JSON and another format have as many records of each category.",
  hint: "Upstream's suites compare these counts; `cross/records` says which records differ.",
  offByDefault: true,
  options: z.object({
    format: z.enum(["perfetto", "otf2", "rocpd", "csv"]),
    categories: z.array(z.string()),
  }),
  check({ options: { format, categories }, profile, examine, report }) {
    const tally = (of: Format, domain: Domain, key?: Key) =>
      countDistinct(
        profile.tables(domain).filter(({ file }) => file.format === of),
        key,
      );

    function counts(category: string, domain: Domain): [json: number, other: number] {
      if (format === "perfetto" && domain === "counter_collection")
        return [tally("json", "counter_value", agentAndCounter), tally(format, "track_sample", counterTrack)];
      if (category === "regions") return [tally("json", domain, ifRegion), tally(format, domain, ifRegion)];
      const key = format === "otf2" && domain === "marker_api" ? unlessMark : undefined;
      return [tally("json", domain, key), tally(format, domain)];
    }

    for (const category of categories) {
      if (!CATEGORIES.has(category)) report({ message: whyUnknown(category) });
      // The regions file is made from a database.
      const { keeps } = traitsOf({ format: category === "regions" ? "rocpd" : format });
      for (const domain of CATEGORIES.get(category) ?? []) {
        // CSV has a file for each domain, so it keeps those that are asked for.
        if (keeps?.length && !keeps.includes(domain)) continue;
        const [inJson, inOther] = counts(category, domain);
        examine(inJson + inOther);
        if (inJson === inOther) continue;
        report({
          message: `${domain}: ${inJson} in JSON, ${inOther} in ${FORMAT_LABELS[format]}`,
          at: profile.files.map(({ name }) => ({ file: name })),
        });
      }
    }
  },
});
