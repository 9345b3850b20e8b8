import { type Domain, RECORD_DOMAINS } from "../../model/domains/index.js";
import { whyUnread } from "../../model/file.js";
import { traitsOf } from "../../model/format.js";
import type { Location } from "../../model/location.js";
import { Lineup, lineUp } from "../../model/passes/lineup.js";
import { MergedProfile, type MissingPass } from "../../model/passes/merged-profile.js";
import { Pass } from "../../model/passes/pass.js";
import type { FileData, Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";
import type { FoundFile, FoundRun } from "../../readers/discover.js";
import { absentFolders, originOf, type RunGroup } from "../../readers/groups.js";
import { readFiles } from "../../readers/read-file.js";
import { assembleProfile } from "../../readers/read-run.js";
import { surveyWorkload } from "../../readers/workload/layout.js";
import { obstacleTo } from "../../rules/passes/shared/differences.js";
import { groupBy } from "../../support/group-by.js";
import { counterNamesOf } from "../contents.js";
import { detached } from "../findings.js";

const DEFINITIONS: readonly Domain[] = ["agent", "counter"];

/** What is kept of a run. */
interface Kept {
  files: FileData[];
  passes: Pass[];
  counters: string[];
  /** It is meant to have counters, and has none. */
  isEmpty: boolean;
}

/** In a workload, a pass without counters is compared too. */
function countedTables(profile: Profile, isWorkload: boolean): Table[] {
  const values = profile.preferred("counter_value", (table) =>
    Boolean(table.parent && table.column("counter")),
  );
  return values.length === 0 && isWorkload ? profile.preferred("kernel_dispatch") : values;
}

/** A copy of the profile with these tables and their owners alone, so that all else of the run can be freed. */
function reducedTo(profile: Profile, tables: readonly Table[]): Profile {
  const kept = tables.flatMap((table) => [table, table.parent, table.parent?.parent]);
  const files = (profile.files as FileData[]).map((file) => {
    const { path, name, format, dialect, problems, unchecked } = file;
    const domains = new Set([...DEFINITIONS, ...kept.map((table) => table?.file === file && table.domain)]);
    const processes = file.processes.map((ofOne) => ofOne.filter(({ domain }) => domains.has(domain)));
    return { path, name, format, dialect, problems, unchecked, processes };
  });
  return assembleProfile(profile.name, files);
}

function keep(run: FoundRun, whole: Profile, group: RunGroup): Kept {
  const isWorkload = group.layout === "workload";
  const profile = reducedTo(whole, countedTables(whole, isWorkload));
  const origin = originOf(run, group);
  const passes = countedTables(profile, isWorkload).map((table) => {
    const values = table.parent && table;
    // A row of rocprof v1 or v2 is a dispatch even if it has no counter.
    const isLegacy = traitsOf(table.file).conventions === "legacy";
    const dispatches = (isLegacy && table.parent?.parent) || (table.parent ?? table);
    const definitions = DEFINITIONS.flatMap((domain) => profile.companion(table, domain) ?? []);
    return new Pass(origin, dispatches, values, definitions);
  });
  const mayOnlyTrace = !origin.name.startsWith("pmc_") && whole.tables(...RECORD_DOMAINS).length > 0;
  return {
    files: (profile.files as FileData[]).map((file) => ({ ...file, processes: [] })),
    passes,
    counters: counterNamesOf(whole),
    isEmpty: passes.length === 0 && origin.name !== "" && !mayOnlyTrace && !whole.files.some(whyUnread),
  };
}

/** In a workload each file holds all processes, and where counters took turns each set has dispatches of its own. */
function lineupsOf(passes: readonly Pass[], { layout }: RunGroup): Lineup[] | undefined {
  const inTurns = passes.filter(({ table }) => traitsOf(table.file).takesTurns);
  if (inTurns.length > 0) {
    const { file } = inTurns[0]!.table;
    return inTurns.filter(({ table }) => table.file === file).map((pass) => new Lineup([pass]));
  }
  const isOneProcess = layout === "workload" || passes.some(({ table }) => traitsOf(table.file).splitsPasses);
  return isOneProcess && passes.length > 0 ? [new Lineup(passes)] : lineUp(passes);
}

function inputFilesOf(groups: readonly RunGroup[]): FoundFile[] {
  // With several measurements, nothing shows which an input file is of.
  if (groups.filter(({ isPasses }) => isPasses).length > 1) return [];
  const files = groups.flatMap(({ runs }) => runs.flatMap((run) => run.files));
  return files.filter(({ format }) => format === "counter-input");
}

/** Keeps the counters of a group's runs as they are read, in any order, and then makes one profile of them. */
export class PassCollector {
  private readonly kept = new Map<FoundRun, Kept>();

  constructor(
    private readonly group: RunGroup,
    /** All groups of the job. A profiler's input file among them says what the passes were asked for. */
    private readonly groups: readonly RunGroup[] = [],
  ) {}

  get isComplete(): boolean {
    return this.kept.size === this.group.runs.length;
  }

  /** The names in all its runs, whatever the order in which those were read. */
  get counters(): string[] {
    return [...new Set(this.group.runs.flatMap((run) => this.kept.get(run)?.counters ?? []))];
  }

  add(run: FoundRun, profile: Profile): void {
    this.kept.set(run, keep(run, profile, this.group));
  }

  async finish(): Promise<MergedProfile> {
    const { group } = this;
    const { name, runs, layout } = group;
    const isWorkload = layout === "workload";
    const kept = runs.map((run) => this.kept.get(run)!);
    const { files, absent } = isWorkload
      ? surveyWorkload(runs)
      : {
          files: group.isPasses ? inputFilesOf(this.groups) : [],
          absent: layout ? absentFolders(group) : [],
        };
    const lineups = lineupsOf(
      kept.flatMap(({ passes }) => passes),
      group,
    );
    const ofRuns = [...new Map(kept.flatMap((run) => run.files).map((file) => [file.path, file])).values()];
    const shared = await readFiles(files, { domains: [] });
    const profile = new MergedProfile(name, ofRuns, shared, {
      isWorkload,
      lineups,
      absent,
      empty: this.emptyPasses(),
    });
    const damaged = ofRuns.find((file) => file.problems.damaged && traitsOf(file).conventions);
    const obstacle = damaged
      ? { message: "the file is damaged", at: { file: damaged.name } }
      : obstacleTo(profile);
    if (obstacle) {
      const { message, at } = detached(obstacle);
      profile.whyNotMerged = { message: `the passes cannot be joined: ${message}`, at: at as Location[] };
    } else {
      profile.merge();
    }
    return profile;
  }

  /** A pass may start helper processes that use no GPU. It is empty if all its runs are. */
  private emptyPasses(): MissingPass[] {
    const passOf = (run: FoundRun) => originOf(run, this.group).name;
    return groupBy(this.group.runs, passOf)
      .filter((runs) => runs.every((run) => this.kept.get(run)!.isEmpty))
      .map(([run]) => ({ pass: passOf(run!), at: { file: run!.files[0]?.name ?? run!.name } }));
  }
}
