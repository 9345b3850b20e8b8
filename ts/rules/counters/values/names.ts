/** Other names of one count, in capitals. */
const SYNONYMS = new Map([
  ["WAVEFRONTS", "SQ_WAVES"],
  ["FETCHSIZE", "FETCH_SIZE"],
  ["WRITESIZE", "WRITE_SIZE"],
  ["GPU_UTIL", "GPUBUSY"],
  ["GPUUTIL", "GPUBUSY"],
]);

const BLOCK = /^(SQC?|TA|TD|TC[ACP]|CP[CF]|SPI|GL2C|GRBM)_/;
const RATIO = /_(AVR|AVG|MEAN|UTIL|RATE|RATIO|PERCENT|PER|READBW|READ_LATENCY)(_|$)/;
/** Resources that a kernel may leave alone, and stalls that it may escape. */
const OPTIONAL = /LDS|GDS|ATOMIC|MFMA|STALL|STARVE|CONFLICT|WR|FLAT|VFETCH|OPS|DATA1|LATENCY/;

export interface CounterName {
  /** As the file spells it. */
  readonly text: string;
  /** The same for `TCC_EA0_RDREQ_sum`, `TCC_EA_RDREQ` and `TCC_EA_RDREQ[3]`. */
  readonly family: string;
  /** `[3]`, or nothing for a total. */
  readonly instance: string;
}

export function parseName(text: string): CounterName {
  const bracket = text.indexOf("[");
  const upper = (bracket < 0 ? text : text.slice(0, bracket)).toUpperCase();
  const base = (upper.endsWith("_SUM") ? upper.slice(0, -4) : upper)
    .replace("TCC_EA0_", "TCC_EA_")
    .replace("GL2C_MC_", "GL2C_EA_");
  return { text, family: SYNONYMS.get(base) ?? base, instance: bracket < 0 ? "" : text.slice(bracket) };
}

/** The hardware block, if the name is that of a count, and not of something worked out from counts. */
export function blockOf({ family }: CounterName): string | undefined {
  return RATIO.test(family) ? undefined : BLOCK.exec(family)?.[1];
}

export function countsOptionalResource({ family }: CounterName): boolean {
  return OPTIONAL.test(family);
}

/** How many counters of a block the hardware counts at once. */
const REGISTERS: Record<string, number> = { SQ: 8, TCC: 4, TCP: 4 };
const FEWEST_REGISTERS = 2;

export function fitOnePass(names: readonly CounterName[]): boolean {
  const used = new Map<string, Set<string>>();
  for (const name of names) {
    const block = blockOf(name)?.replace("SQC", "SQ");
    if (!block) return false;
    used.set(block, (used.get(block) ?? new Set<string>()).add(name.family));
  }
  return [...used].every(([block, { size }]) => size <= (REGISTERS[block] ?? FEWEST_REGISTERS));
}
