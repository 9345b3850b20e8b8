import { basename } from "node:path";
import { traitsOf } from "../../../model/format.js";
import type { Location } from "../../../model/location.js";
import type { MergedProfile } from "../../../model/passes/merged-profile.js";
import { JOINED_PASSES, numberOfPass } from "../../../model/passes/names.js";
import type { Pass } from "../../../model/passes/pass.js";
import { rowNumbers } from "../../../model/table.js";
import { groupBy } from "../../../support/group-by.js";

/** What one pass was asked for. */
export interface Request {
  pass: string;
  counters: { name: string; at: Location }[];
  /** The passes in which its counters must be: itself or, if it has no output of its own, those that stand for it. */
  suppliers: Pass[];
  hasOwnOutput: boolean;
}

/** The requests of a workload's `perfmon`, and of a profiler's input file that was named beside the passes. */
export function requestsOf(profile: MergedProfile): Request[] {
  const passes = profile.everyPass;
  const { isWorkload } = profile.passes;
  const standIns = passes.filter(
    ({ name, table }) => !isWorkload || name === JOINED_PASSES || traitsOf(table.file).takesTurns,
  );
  return profile.tables("counter_request").flatMap((table) => {
    const rows = rowNumbers(table);
    const passOf = (row: number) =>
      isWorkload ? basename(table.file.name).replace(/\.\w+$/, "") : String(table.cell("pass", row));
    return groupBy(rows, passOf).map((ofOne) => {
      const pass = passOf(ofOne[0]!);
      const own = passes.filter(({ name }) =>
        isWorkload ? name === pass : String(numberOfPass(name)) === pass,
      );
      const counters = ofOne.map((row) => ({ name: table.cell("name", row)!, at: table.locate(row) }));
      return { pass, counters, suppliers: own.length > 0 ? own : standIns, hasOwnOutput: own.length > 0 };
    });
  });
}

/**
 * rocprofiler-compute asks for every channel that a counter may have, as `TCC_HIT[127]`, and gets those that
 * the profiler knows. So one channel answers for all.
 */
const withoutChannel = (counter: string) => counter.replace(/\[\d+\]$/, "");

/** The tool adds these sums on its own, renames them where they arrive, and defines them only for some GPUs. */
const isDue = ({ name }: { name: string }) => !name.endsWith("_ACCUM");

const delivered = new WeakMap<Pass, Set<string>>();

export function lackingOf({ counters, suppliers }: Request): Request["counters"] {
  for (const pass of suppliers) {
    if (!delivered.has(pass)) delivered.set(pass, new Set(Array.from(pass.counters, withoutChannel)));
  }
  return counters
    .filter(isDue)
    .filter(({ name }) => !suppliers.some((pass) => delivered.get(pass)!.has(withoutChannel(name))));
}

/** True if nothing of a pass is there, which is one fault and not one for each counter. */
export function isLost(request: Request): boolean {
  return !request.hasOwnOutput && lackingOf(request).length === request.counters.filter(isDue).length;
}
