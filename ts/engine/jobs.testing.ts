import type { Format } from "../model/format.js";
import type { FileData } from "../model/profile.js";
import { Profile } from "../model/profile.js";
import type { Report, RuleResult } from "../model/report.js";
import { linkAgents } from "../readers/link-agents.js";
import { Job } from "./job.js";
import type { CheckOptions } from "./options.js";
import { makePlan } from "./plan.js";
import { syntheticProfile, type TestRecords } from "./synthetic-profile.js";

export type SyntheticRun = { [F in Format]?: TestRecords };

/** The run `out/a` has the files `out/a.json`, `out/a.csv` and so on. */
export function namedProfile(name: string, formats: SyntheticRun): Profile {
  const files = (syntheticProfile(formats).files as FileData[]).map((file) => {
    const path = `${name}.${file.format}`;
    return { ...file, path, name: path };
  });
  const profile = new Profile(name, files);
  linkAgents(profile);
  return profile;
}

/** Checks synthetic runs, given by name, as one job. */
export async function checkSynthetic(
  runs: Record<string, SyntheticRun>,
  options: CheckOptions,
): Promise<Report> {
  const found = Object.keys(runs).map((name) => ({ name, files: [] }));
  return new Job(found, [], await makePlan(options), {
    read: async ({ name }) => namedProfile(name, runs[name]!),
  }).finish();
}

export function resultsOf({ runs, results }: Report, id: string): RuleResult[] {
  return [...runs.flatMap((run) => run.results), ...results].filter(({ rule }) => rule === id);
}
