import * as z from "zod/mini";
import type { Domain } from "../../model/domains/index.js";
import { FORMAT_LABELS, type Format, traitsOf } from "../../model/format.js";
import { list } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { countDistinct, type Key } from "./shared.js";

/** The names that upstream's suites have for the domains. */
export const CATEGORIES = new Map<string, Domain>([
  ["hip", "hip_api"],
  ["hsa", "hsa_api"],
  ["marker", "marker_api"],
  ["kernel", "kernel_dispatch"],
  ["memory_copy", "memory_copy"],
  ["memory_allocation", "memory_allocation"],
  ["rocdecode_api", "rocdecode_api"],
  ["rocjpeg_api", "rocjpeg_api"],
  ["counter_collection", "counter_collection"],
  ["scratch_memory", "scratch_memory"],
]);

const agentAndCounter: Key = (table, row) => `${table.cell("agent", row)} ${table.cell("counter", row)}`;

const counterTrack: Key = (table, row) =>
  table.cell("track", row)?.includes(" PMC ") ? table.cell("track", row) : undefined;

const unlessMark: Key = (table, row) => (table.cell("operation", row) === "roctxMarkA" ? undefined : {});

export const categoryCounts = defineRule({
  id: "compat/category-counts",
  description: "JSON and another format have as many records of each category.",
  hint: "Upstream's suites compare these counts; `cross/records` says which records differ.",
  offByDefault: true,
  options: z.object({ format: z.enum(["perfetto", "otf2", "rocpd"]), categories: z.array(z.string()) }),
  check({ options: { format, categories }, profile, examine, report }) {
    const tally = (of: Format, domain: Domain, key?: Key) =>
      countDistinct(
        profile.tables(domain).filter(({ file }) => file.format === of),
        key,
      );
    const choices = list([...CATEGORIES.keys()], "or");
    for (const category of categories) {
      const domain = CATEGORIES.get(category);
      if (!domain) report({ message: `there is no category "${category}"; use ${choices}` });
      if (!domain || !traitsOf({ format }).keeps?.includes(domain)) continue;
      const isTracks = format === "perfetto" && domain === "counter_collection";
      const key = format === "otf2" && domain === "marker_api" ? unlessMark : undefined;
      const inJson = isTracks ? tally("json", "counter_value", agentAndCounter) : tally("json", domain, key);
      const inOther = isTracks ? tally(format, "track_sample", counterTrack) : tally(format, domain);
      examine(inJson + inOther);
      if (inJson === inOther) continue;
      report({
        message: `${domain}: ${inJson} in JSON, ${inOther} in ${FORMAT_LABELS[format]}`,
        at: profile.files.map(({ name }) => ({ file: name })),
      });
    }
  },
});
