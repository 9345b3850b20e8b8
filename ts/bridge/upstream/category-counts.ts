import type { Domain } from "../../model/domains/index.js";
import { FORMAT_LABELS, type Format, traitsOf } from "../../model/format.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";
import { defineRule, type Rule } from "../../rules/rule.js";
import { list } from "../../support/wording.js";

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

type Key = (table: Table, row: number) => unknown;

/** How many different keys the rows have; one without a key does not count. Without `key`, how many rows. */
function tally(profile: Profile, format: Format, domain: Domain, key?: Key): number {
  const tables = profile.tables(domain).filter((table) => table.file.format === format);
  if (!key) return tables.reduce((sum, table) => sum + table.length, 0);
  const keys = new Set<unknown>();
  for (const table of tables) for (let row = 0; row < table.length; row++) keys.add(key(table, row));
  keys.delete(undefined);
  return keys.size;
}

const agentAndCounter: Key = (table, row) => `${table.cell("agent", row)} ${table.cell("counter", row)}`;

const counterTrack: Key = (table, row) =>
  table.cell("track", row)?.includes(" PMC ") ? table.cell("track", row) : undefined;

const unlessMark: Key = (table, row) => (table.cell("operation", row) === "roctxMarkA" ? undefined : {});

function counts(profile: Profile, format: Format, domain: Domain): [json: number, other: number] {
  if (format === "perfetto" && domain === "counter_collection") {
    return [
      tally(profile, "json", "counter_value", agentAndCounter),
      tally(profile, format, "track_sample", counterTrack),
    ];
  }
  const key = format === "otf2" && domain === "marker_api" ? unlessMark : undefined;
  return [tally(profile, "json", domain, key), tally(profile, format, domain)];
}

export function categoryCounts(format: Format, categories: readonly string[]): Rule {
  return defineRule<unknown>({
    id: "compat/category-counts",
    description: "JSON and another format have as many records of each category.",
    check({ profile, examine, report }) {
      for (const category of categories) {
        const domain = CATEGORIES.get(category);
        if (!domain) {
          report({
            message: `there is no category "${category}"; use ${list([...CATEGORIES.keys()], "or")}`,
          });
          continue;
        }
        if (!traitsOf({ format }).keeps?.includes(domain)) continue;
        const [inJson, inOther] = counts(profile, format, domain);
        examine(inJson + inOther);
        if (inJson === inOther) continue;
        report({
          message: `${domain}: ${inJson} in JSON, ${inOther} in ${FORMAT_LABELS[format]}`,
          at: profile.files.map(({ name }) => ({ file: name })),
        });
      }
    },
  });
}
