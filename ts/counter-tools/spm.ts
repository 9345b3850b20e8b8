import {
  type Dump,
  openDump,
  type SpmOptions,
  type SpmSample,
  samplesOf,
  sumDump,
} from "../counters/spm/decode.js";
import { describeLocation } from "../model/location.js";
import { sumOf } from "../support/statistics.js";
import { checkFiles, findingOf, type RuleFinding } from "./check-files.js";

/** The lists have one entry per event. */
export interface SpmTotals {
  samples: number;
  totals: bigint[];
  /** How many words were 0xFFFF, which adds nothing. */
  noData: number[];
  /** Decoding stopped early, so the totals are too low. */
  partial: boolean;
}

export interface SpmDump extends SpmTotals {
  /** 0 if the descriptor cannot be used; there are then no events and no XCCs. */
  segmentBytes: number;
  /** The specs, or `event 0` and so on if none were given. */
  events: string[];
  xccs: (SpmTotals & { xcc: number; file: string })[];
  findings: RuleFinding[];
}

/** An SPM dump cannot be decoded to its end. */
export class SpmError extends Error {
  override readonly name = "SpmError";

  constructor(readonly findings: readonly RuleFinding[]) {
    const lines = findings.map(({ locations, message }) => `${describeLocation(locations[0]!)}: ${message}`);
    super(lines.join("\n"));
  }
}

/** The findings are in the order of the files: the descriptor, those left out, then each buffer. */
async function checkDump(dump: Dump) {
  const buffers = dump.buffers.map(({ file }) => file);
  const paths = [dump.descriptor, ...buffers.filter((_, xcc) => dump.buffers[xcc]!.exists)];
  const { report, violations } = await checkFiles("spm", paths, { rules: "spm/*" }, { dump });
  const xccOf = ({ locations }: RuleFinding) => buffers.indexOf(locations[0]!.file);
  return {
    report: { ...report, name: dump.folder },
    findings: violations.map(findingOf).sort((a, b) => xccOf(a) - xccOf(b)),
  };
}

/** The report on a dump, and its totals with all the findings. */
export async function spmReport(folder: string, options: SpmOptions) {
  const decoded = await sumDump(openDump(folder, options));
  const { layout, events, buffers } = decoded;
  const { report, findings } = await checkDump(decoded);
  const xccs = buffers.map(({ file, samples, totals, noData, exists, cut, backward }, xcc) => {
    const partial = Boolean(!exists || cut || backward);
    return { xcc, file, samples, totals, noData, partial };
  });
  const dump: SpmDump = {
    segmentBytes: layout?.segmentBytes ?? 0,
    events,
    samples: sumOf(xccs, ({ samples }) => samples),
    totals: events.map((_, event) => xccs.reduce((sum, { totals }) => sum + totals[event]!, 0n)),
    noData: events.map((_, event) => sumOf(xccs, ({ noData }) => noData[event])),
    partial: !report.ok,
    xccs,
    findings,
  };
  return { report, dump };
}

/** Sums the `spm_buffer_<xcc>.bin` of a folder, in constant memory. What is wrong with them is in `findings`. */
export async function decodeSpm(folder: string, options: SpmOptions = {}): Promise<SpmDump> {
  return (await spmReport(folder, options)).dump;
}

/** Streams the samples, XCC by XCC. If the dump is damaged, it throws `SpmError` after the last good one. */
export async function* spmSamples(folder: string, options: SpmOptions = {}): AsyncIterable<SpmSample> {
  const dump = openDump(folder, options);
  yield* samplesOf(dump);
  const errors = (await checkDump(dump)).findings.filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new SpmError(errors);
}
