import { type Domain, knownDomain } from "../../model/domains/index.js";
import { describeLocation } from "../../model/location.js";
import type { MergedProfile } from "../../model/passes/merged-profile.js";
import type { ProfileRecord } from "../../model/table.js";
import { type FoundRun, findWholeRuns } from "../../readers/discover.js";
import { groupRuns, type RunGroup } from "../../readers/groups.js";
import type { PathInput } from "../../readers/inputs.js";
import { readRun } from "../../readers/read-run.js";
import { UsageError } from "../../support/errors.js";
import { listFew } from "../../support/wording.js";
import { PassCollector } from "./collector.js";

/** Reads the runs of a group one after another, and keeps only their counters. */
export async function mergeGroup(group: RunGroup, read = readRun): Promise<MergedProfile> {
  const collector = new PassCollector(group);
  for (const run of group.runs) collector.add(run, await read(run, { domains: [] }));
  return collector.finish();
}

/** The one measurement among these runs. */
export function onlyGroupOf(runs: readonly FoundRun[]): RunGroup {
  const groups = groupRuns(runs, "passes").filter(({ isPasses }) => isPasses);
  if (groups.length === 1) return groups[0]!;
  const names = listFew(
    groups.map(({ name }) => name),
    3,
  );
  throw new UsageError(
    groups[0] ? `there are ${groups.length} measurements (${names}); name one` : "there is no pass",
  );
}

/** No table must stand for passes that do not belong together. */
export function refuseUnmerged({ whyNotMerged }: Pick<MergedProfile, "whyNotMerged">): void {
  if (whyNotMerged)
    throw new UsageError(`${whyNotMerged.at.map(describeLocation).join(" and ")}: ${whyNotMerged.message}`);
}

/** The passes of one measurement, read when they are first used. */
export class Passes {
  readonly name: string;
  /** The names of its runs. */
  readonly runs: readonly string[];
  private profile: Promise<MergedProfile> | undefined;

  /** @internal */
  constructor(private readonly group: RunGroup) {
    this.name = group.name;
    this.runs = group.runs.map(({ name }) => name);
  }

  /**
   * `merged_dispatch` has a record for each dispatch, with the counters of all passes, and `counter_value` one for
   * each of those counters. Throws `UsageError` if the passes cannot be joined.
   */
  async records<D extends Domain>(domain: D): Promise<ProfileRecord<D>[]> {
    const profile = await this.read();
    refuseUnmerged(profile);
    return profile.preferred(knownDomain(domain)).flatMap((table) => table.records<D>());
  }

  /** @internal */
  read(): Promise<MergedProfile> {
    this.profile ??= mergeGroup(this.group);
    return this.profile;
  }
}

/** Takes the runs at these paths as the passes of one measurement. */
export async function openPasses(paths: PathInput | readonly PathInput[]): Promise<Passes> {
  return new Passes(onlyGroupOf(await findWholeRuns(paths)));
}
