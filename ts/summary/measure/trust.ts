import { isInDoubt, verdictsOfJob } from "../../model/aspects.js";
import type { AspectVerdict, Report } from "../../model/report.js";
import { allResults } from "../../reporters/verdicts.js";
import { readable } from "../../rules/structure/readable.js";
import { UsageError } from "../../support/errors.js";
import { sumOf } from "../../support/statistics.js";
import type { ProcessFigures } from "./process.js";

/** A rule only warns of a launch that takes no time. More than this share of them would pass for a speed-up. */
const MOST_INSTANT = 0.01;

/** The figures of what is left would pass for those of the whole. Throws `UsageError`. */
export function refuseDamage(report: Report): void {
  const fault = allResults(report)
    .flatMap(({ rule, findings }) => (rule === readable.id ? findings : []))
    .find(({ severity }) => severity === "error");
  if (!fault) return;
  const file = fault.locations[0]?.file ?? "a file";
  throw new UsageError(
    `${file} is damaged or lost (${fault.message}); profile again, or name only the files that are whole`,
  );
}

/** What the check found wrong or doubtful. */
export function doubtsOf(report: Report, processes: readonly ProcessFigures[]): AspectVerdict[] {
  const callsOf = ({ launchSets }: ProcessFigures) => sumOf(launchSets, ({ tally }) => tally.calls);
  const untimed = processes.find((process) => process.instantLaunches > MOST_INSTANT * callsOf(process));
  return verdictsOfJob(report)
    .filter(isInDoubt)
    .map((doubt) =>
      untimed && doubt.aspect === "durations" && doubt.verdict === "doubtful"
        ? {
            ...doubt,
            verdict: "wrong",
            reason: `${untimed.instantLaunches} of ${callsOf(untimed)} launches take no time`,
          }
        : doubt,
    );
}
