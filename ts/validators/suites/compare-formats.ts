import { basename } from "node:path";
import { checkProfile } from "../../engine/check-profile.js";
import type { CheckOptions } from "../../engine/options.js";
import { makePlan } from "../../engine/plan.js";
import { runRule } from "../../engine/run-rule.js";
import { type Domain, RECORD_DOMAINS } from "../../model/domains/index.js";
import { FORMAT_LABELS, type Format } from "../../model/format.js";
import type { FileData, Profile } from "../../model/profile.js";
import { isFailure, type RuleResult, type RunReport } from "../../model/report.js";
import type { TableData } from "../../model/table.js";
import { assembleProfile } from "../../readers/read-run.js";
import { CATEGORIES, categoryCounts } from "../../rules/compat/category-counts.js";
import { layout } from "../../rules/structure/layout.js";
import { UsageError } from "../../support/errors.js";
import { list } from "../../support/wording.js";

const SAME_RUN = "cross/same-run";
/** It derives tracks from the records of several domains, so it needs them all. */
const COUNTER_TRACKS = "cross/perfetto-counters";

/** The run as if only these domains had been traced. */
function narrowed(profile: Profile, domains: readonly Domain[]): Profile {
  const isKept = (domain: Domain, tables: readonly TableData[]): boolean => {
    if (RECORD_DOMAINS.includes(domain)) return domains.includes(domain);
    const parent = tables.find((table) => table.domain === domain)?.parent;
    return !parent || isKept(parent.domain, tables);
  };
  const files = (profile.files as FileData[]).map((file) => ({
    ...file,
    processes: file.processes.map((tables) => tables.filter(({ domain }) => isKept(domain, tables))),
  }));
  return assembleProfile(profile.name, files);
}

/** Some suites write each format in an execution of its own, and then only the counts can agree. */
function asWarning(result: RuleResult): RuleResult {
  const findings = result.findings.map((finding) => ({ ...finding, severity: "warning" as const }));
  return { ...result, status: "warned", findings, hint: "only the number of records was compared" };
}

/** Only the CSV files that are given are compared. Each must be named after one of the categories. */
function categoriesOfFiles({ files }: Profile, categories: readonly string[]): string[] {
  const found = files
    .filter(({ format }) => format === "csv")
    .map(({ name }) => {
      // The prefix comes first, and may hold a category's name by chance.
      const place = (category: string) => basename(name).lastIndexOf(category);
      const [category] = categories.filter((other) => place(other) >= 0).sort((a, b) => place(b) - place(a));
      if (category === undefined)
        throw new UsageError(`${name} is not named after ${list(categories, "or")}`);
      return category;
    });
  return [...new Set(found)];
}

/** Upstream's `test_perfetto_data` and its like: its counts, then every record of the same categories. */
export async function compareFormats(
  profile: Profile,
  format: Format,
  asked: readonly string[],
  options: CheckOptions,
): Promise<RunReport> {
  for (const needed of ["json", format] as const) {
    if (profile.files.some((file) => file.format === needed)) continue;
    throw new UsageError(`none of the arguments is ${FORMAT_LABELS[needed]} output of rocprofv3`);
  }
  const categories = format === "csv" ? categoriesOfFiles(profile, asked) : asked;
  const plan = await makePlan({ ...options, rules: "cross/*" });
  const select = (isWanted: (id: string) => boolean) => ({
    ...plan,
    selected: plan.selected.filter(({ rule }) => isWanted(rule.id)),
  });
  const domains = categories.flatMap((category) => CATEGORIES.get(category) ?? []);
  const judgesTracks = domains.includes("counter_collection");
  const whole = await checkProfile(
    profile,
    select((id) => id === SAME_RUN || id === layout.id || (judgesTracks && id === COUNTER_TRACKS)),
  );
  const results = [...whole.results];
  if (!results.some((result) => isFailure(result) && result.rule !== COUNTER_TRACKS)) {
    const byRecord = select((id) => id.startsWith("cross/") && id !== SAME_RUN && id !== COUNTER_TRACKS);
    // That the files belong together has been settled on all their records.
    byRecord.available = new Map([...plan.available].filter(([id]) => id !== SAME_RUN));
    results.push(...(await checkProfile(narrowed(profile, domains), byRecord)).results);
  }
  const eased = results.map((result) =>
    format !== "csv" && result.rule === SAME_RUN && result.status === "failed" ? asWarning(result) : result,
  );
  if (!eased.some((result) => isFailure(result))) {
    eased.push(await runRule({ rule: categoryCounts, options: { format, categories } }, profile));
  }
  return { ...whole, ok: !eased.some((result) => isFailure(result, plan.strict)), results: eased };
}
