import type { CounterSurvey } from "./survey.js";
import { deadIn } from "./verdicts.js";

const POWER_STATE =
  "On Radeon GPUs most counters read 0 unless the power state is stable: `amd-smi set --perf-level stable_std`.";
const WIDE_READS =
  "On gfx12, FETCH_SIZE and the counts by size have also left out reads of 256 bytes: collect GL2C_EA_RDREQ_sum.";
export const NOT_COUNTING =
  "See that no other profiler or monitor holds the counters, and that this release of ROCm supports them on this GPU.";

/** Only the causes that fit the GPUs of these tables. */
export function whyDead(surveys: readonly CounterSurvey[]): string {
  const causes = surveys.flatMap((survey) => {
    const isOn = (prefix: string) => [...survey.architectures].some((name) => name?.startsWith(prefix));
    const isRadeon = isOn("gfx1") || survey.names.some(({ family }) => family.startsWith("GL2C_"));
    const lacksWideReads =
      isOn("gfx12") && deadIn(survey).some((name) => /^FETCH_?SIZE|RDREQ_\d+B/i.test(name));
    return [isRadeon ? POWER_STATE : NOT_COUNTING, ...(lacksWideReads ? [WIDE_READS] : [])];
  });
  return [...new Set(causes)].join(" ");
}
