import { dirname } from "node:path";
import { groupBy } from "../../support/group-by.js";
import type { ColumnName } from "../domains/index.js";
import { traitsOf } from "../format.js";
import { JOINED_PASSES, NUMBERED_PASS } from "./names.js";
import { areAlike, IN_ORDER, type Pairing, pair } from "./pairing.js";
import type { Pass } from "./pass.js";

/** What makes two dispatches the same launch, wherever they stand in their passes. */
const LAUNCH_KEY: readonly ColumnName[] = ["name", "grid_size", "workgroup_size", "agent"];

/** What else must not change from pass to pass. */
export const LAUNCH_COLUMNS: readonly ColumnName[] = [
  "grid_size",
  "workgroup_size",
  "grid_x",
  "grid_y",
  "workgroup_x",
  "workgroup_y",
  "lds_block_size",
  "private_segment_size",
  "vgpr_count",
  "accum_vgpr_count",
  "sgpr_count",
  "wave_size",
];

/** The first of the most passes that are alike, so that a finding names the odd one out. */
function usualOf(passes: readonly Pass[]): Pass {
  const kinds: Pass[][] = [];
  const columns: ColumnName[] = ["dispatch_id", "name", "agent", ...LAUNCH_COLUMNS];
  const counted = passes.filter(({ counters }) => counters.size > 0);
  for (const pass of counted.length > 0 ? counted : passes) {
    const kind = kinds.find(([first]) => areAlike(first!, pass, columns));
    if (kind) kind.push(pass);
    else kinds.push([pass]);
  }
  return kinds.sort((a, b) => b.length - a.length || b[0]!.length - a[0]!.length)[0]![0]!;
}

/** The passes of one process, side by side. */
export class Lineup {
  /** The pass that the others are compared with. */
  readonly usual: Pass;
  /** rocprofiler-compute's joined file: one table or, in its long form, one for each pass. */
  readonly joined: readonly Pass[];
  private readonly pairings = new Map<Pass, Pairing>();

  constructor(
    readonly passes: readonly Pass[],
    /** The passes that have other processes, but not this one. */
    readonly absentFrom: readonly string[] = [],
  ) {
    this.usual = usualOf(passes);
    this.joined = passes.filter(({ name }) => name === JOINED_PASSES);
  }

  /** From the dispatches of the usual pass. */
  pairingWith(pass: Pass): Pairing {
    if (!this.pairings.has(pass)) this.pairings.set(pass, pair(this.usual, pass, LAUNCH_KEY));
    return this.pairings.get(pass)!;
  }

  /** Whether it has the launches of the usual pass, in their order. */
  isInOrder(pass: Pass): boolean {
    return this.pairingWith(pass) === IN_ORDER;
  }

  /** Until July 2024, the passes that are called after a counter were left out of the joined file. */
  isJoinedIn({ name, table }: Pass): boolean {
    if (name === JOINED_PASSES || this.joined.length === 0) return false;
    return (
      NUMBERED_PASS.test(name) ||
      Boolean(traitsOf(table.file).splitsPasses) ||
      this.joined[0]!.counters.has(name)
    );
  }
}

const gpusOf = (pass: Pass) => [...(pass.column("agent")?.distinct() ?? [])].sort().join();

/** Ways to know a process again in another pass, where it has another id: by its files' name, or by its GPUs. */
const PROCESS_KEYS: readonly ((pass: Pass) => string)[] = [
  () => "",
  ({ process }) => process,
  (pass) => `${dirname(pass.process)}\0${gpusOf(pass)}`,
  gpusOf,
];

/** One lineup for each process. Undefined if nothing shows which process of a pass is which of another. */
export function lineUp(passes: readonly Pass[]): Lineup[] | undefined {
  const byPass = groupBy(passes, ({ name }) => name);
  if (byPass.length < 2) return passes.map((pass) => new Lineup([pass]));
  for (const keyOf of PROCESS_KEYS) {
    const processes = groupBy(passes, keyOf);
    const isOnceInAPass = processes.every(
      (ofOne) => new Set(ofOne.map(({ name }) => name)).size === ofOne.length,
    );
    if (!isOnceInAPass || !byPass.some(({ length }) => length === processes.length)) continue;
    const names = byPass.map(([first]) => first!.name);
    return processes.map(
      (ofOne) =>
        new Lineup(
          ofOne,
          names.filter((name) => !ofOne.some((pass) => pass.name === name)),
        ),
    );
  }
  return undefined;
}
