import type { Row } from "../../../model/table.js";
import type { CounterName } from "./names.js";
import type { WaveSizes } from "./wave-sizes.js";

/** The rules that share the scan, in the order in which they get a value. One that finds it wrong takes it from the rest. */
export type Stage = "counts" | "waves" | "wave-cycles" | "dead" | "laws";

interface DeadCounter {
  /** The rule that reports it. */
  stage: Stage;
  reason: string;
  at: Row;
}

/** What a scan learns of a table. Its arrays go by slot. */
export class CounterSurvey {
  dispatches = 0;
  isFinite = true;
  /** Some law has counters of several passes. */
  spansPasses = false;
  readonly examined = { counts: 0, waves: 0, "wave-cycles": 0, dead: 0, laws: 0 };
  /** The stages that may have something to report. */
  readonly alarmed = new Set<Stage>();
  readonly zeros: Uint32Array;
  readonly nonZeros: Uint32Array;
  readonly fractions: Uint32Array;
  /** After the scan, the counters that are 0 throughout, though a law says that they cannot be. */
  readonly dead = new Map<number, DeadCounter>();
  readonly architectures = new Set<string | undefined>();

  constructor(
    readonly names: readonly CounterName[],
    readonly waveSizes: WaveSizes,
  ) {
    this.zeros = new Uint32Array(names.length);
    this.nonZeros = new Uint32Array(names.length);
    this.fractions = new Uint32Array(names.length);
  }

  get isAllZero(): boolean {
    return this.zeros.some(Boolean) && !this.nonZeros.some(Boolean);
  }
}
