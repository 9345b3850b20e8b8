import { traitsOf } from "../../../model/format.js";
import type { MergedProfile } from "../../../model/passes/merged-profile.js";
import type { MergedTable } from "../../../model/passes/merged-table.js";
import type { Pass } from "../../../model/passes/pass.js";
import type { Table } from "../../../model/table.js";
import type { RuleContext } from "../../rule.js";

/** The engine gives a rule across passes nothing else. */
export function passesOf({ profile }: Pick<RuleContext, "profile">): MergedProfile {
  return profile as MergedProfile;
}

/** The long form holds many passes in one file, and has no names for them. */
export function nameOf({ name, table }: Pass): string {
  return traitsOf(table.file).splitsPasses ? `${name} from line ${table.locate(0).line}` : name;
}

/** Why a rule that reads the merged table found nothing in it. */
export function whyNoMerge({ whyNotMerged, merged }: MergedProfile): string | undefined {
  if (whyNotMerged) return "the passes cannot be joined";
  return merged.some(({ lineup }) => lineup.passes.length > 1)
    ? undefined
    : "there are no two passes with counters";
}

/**
 * Tells whether one file has all these counters, so that its own check has judged them together.
 * Undefined if the merged values are of one pass alone.
 */
export function sharePassIn(values: Table): ((names: readonly string[]) => boolean) | undefined {
  const { passes } = (values.parent as MergedTable).lineup;
  if (passes.length < 2) return undefined;
  return (names) => passes.some(({ counters }) => names.every((name) => counters.has(name)));
}
