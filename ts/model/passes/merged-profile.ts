import type { ProfileFile } from "../file.js";
import { JOINED } from "../format.js";
import type { Location } from "../location.js";
import { type FileData, Profile } from "../profile.js";
import type { Lineup } from "./lineup.js";
import { MergedTable, MergedValues } from "./merged-table.js";
import type { Pass } from "./pass.js";

/** A pass that should be there, and the place that shows it. */
export interface MissingPass {
  readonly pass: string;
  readonly at: Location;
}

export interface FoundPasses {
  readonly isWorkload: boolean;
  /** One for each process. Undefined if nothing shows which process of a pass is which of another. */
  readonly lineups: readonly Lineup[] | undefined;
  /** The passes whose output is not on disk. */
  readonly absent: readonly MissingPass[];
  /** The passes that are there, and have no dispatch. */
  readonly empty: readonly MissingPass[];
}

/**
 * The passes of one measurement as one profile. It has the table `merged_dispatch` if they can be joined,
 * and the tables of the files that describe all of them, such as the counters that were asked for.
 */
export class MergedProfile extends Profile {
  constructor(
    name: string,
    ofRuns: readonly FileData[],
    /** The files that belong to no run. */
    readonly shared: readonly FileData[],
    readonly passes: FoundPasses,
  ) {
    super(name, [...ofRuns, ...shared]);
  }

  get lineups(): readonly Lineup[] {
    return this.passes.lineups ?? [];
  }

  /** The passes of all processes. */
  get everyPass(): Pass[] {
    return this.lineups.flatMap(({ passes }) => passes);
  }

  get merged(): MergedTable[] {
    return this.tables("merged_dispatch") as MergedTable[];
  }

  /** To be called once, if the passes of each process hold the same dispatches. */
  merge(): void {
    const counted = this.lineups.filter(({ usual }) => usual.counters.size > 0);
    if (!counted[0]) return;
    const { name } = this;
    const { format } = counted[0].usual.table.file;
    const file: ProfileFile = { path: name, name, format, dialect: JOINED, problems: {}, unchecked: [] };
    for (const lineup of counted) {
      const dispatches = new MergedTable(lineup, file);
      const definitions = new Set([dispatches.base, ...lineup.passes].flatMap((pass) => pass.definitions));
      this.addProcess(file, [dispatches, new MergedValues(dispatches), ...definitions]);
    }
  }
}
