import type { Profile } from "../../../model/profile.js";
import type { Table } from "../../../model/table.js";
import type { RuleContext } from "../../rule.js";
import { isNamedIn, type SharePass } from "./bind.js";
import { LIFE, USUALLY_ALIVE } from "./laws/life.js";
import { blockOf, type CounterName, countsOptionalResource, parseName } from "./names.js";
import { DEFAULT_OPTIONS, type LawOptions } from "./options.js";
import { Scan, type SecondScan } from "./scan.js";
import type { CounterSurvey, Stage } from "./survey.js";

type Listener = Pick<RuleContext, "profile" | "examine" | "report" | "skip">;

/** A scan takes a step for each dispatch and name. Multiplexing leaves a dispatch a tenth or a hundredth of the names. */
const MOST_STEPS_PER_VALUE = 256;
const FEW_STEPS = 1e7;

function canBeScanned(table: Table): boolean {
  const steps = table.column("counter")!.distinct().size * (table.parent ?? table).length;
  return steps <= FEW_STEPS + MOST_STEPS_PER_VALUE * table.length;
}

/** `skip` is told of a table that is left out. */
export function valueTables(profile: Profile, skip?: Listener["skip"]): Table[] {
  const tables = profile.preferred("counter_value", (table) =>
    Boolean(table.column("counter") && table.column("value")),
  );
  if (!tables.every(canBeScanned))
    skip?.(`a dispatch has fewer than 1 in ${MOST_STEPS_PER_VALUE} of the file's counters`);
  return tables.filter(canBeScanned);
}

const surveys = new WeakMap<Table, CounterSurvey>();

/** Made once for all rules. A healthy table is not scanned again. */
export function surveyOf(table: Table, profile: Profile): CounterSurvey {
  if (!surveys.has(table)) surveys.set(table, new Scan(table, profile, DEFAULT_OPTIONS).run());
  return surveys.get(table)!;
}

/** Reports what one stage of the scan finds, and returns the surveys of the tables that it judged. */
export function reportStage(
  context: Listener,
  stage: Stage,
  options = DEFAULT_OPTIONS,
  hint?: SecondScan["hint"],
): CounterSurvey[] {
  const { profile, report } = context;
  const isChanged = options.laws !== undefined || options.overheadNs !== DEFAULT_OPTIONS.overheadNs;
  return valueTables(profile, context.skip).flatMap((table) => {
    const survey = surveyOf(table, profile);
    // A file of nothing but zeros has one cause, if any, which `counters/all-zero` reports.
    if (survey.isAllZero) {
      context.skip("every counter is 0");
      return [];
    }
    const isScannedAgain = isChanged || survey.alarmed.has(stage);
    const { examined } = isScannedAgain
      ? new Scan(table, profile, options).run({ stage, survey, report, ...(hint && { hint }) })
      : survey;
    context.examine(Math.max(examined[stage], survey.examined[stage]));
    return [survey];
  });
}

/** Judges the laws whose counters lie in different passes, on a table that joins those passes. */
export function reportLawsAcrossPasses(
  context: Listener,
  table: Table,
  sharePass: SharePass,
  options: LawOptions = DEFAULT_OPTIONS,
): void {
  const scan = () => new Scan(table, context.profile, options, sharePass);
  const survey = scan().run();
  if (!survey.spansPasses) return;
  context.examine(survey.examined.laws);
  if (survey.alarmed.has("laws")) scan().run({ stage: "laws", survey, report: context.report });
}

function isExpectedToCount(name: CounterName): boolean {
  if (name.instance !== "" || countsOptionalResource(name)) return false;
  const isUsual = USUALLY_ALIVE.some((usual) => parseName(usual).family === name.family);
  // Most hardware counters are of events that few kernels cause, and most derived ones are not.
  return isUsual || !blockOf(name) || isNamedIn(LIFE, name);
}

/** The names of a table's counters that do not count. */
export function deadIn({ names, dead, zeros, isAllZero }: CounterSurvey): string[] {
  const found = names.filter(
    (name, slot) => dead.has(slot) || (isAllZero && zeros[slot]! > 0 && isExpectedToCount(name)),
  );
  // Few reads are that small, so their count proves nothing alone.
  return found.every(({ family }) => family.endsWith("_32B")) ? [] : found.map(({ text }) => text);
}

export function deadCounters(profile: Profile): string[] {
  return valueTables(profile).flatMap((table) => deadIn(surveyOf(table, profile)));
}
