import type { Law, Laws } from "../law.js";

/** A law that says which counters cannot be 0. */
export interface LawOfLife extends Law {
  /** One dispatch may read 0: it is broken only by a counter that does so throughout. */
  isOfWholeRun?: boolean;
}

/** More than a kernel that is launched to time the launch. */
const DOES_WORK = "(grid_size > 1024 or duration > 20us)";
/** Longer than it takes to start the waves and have them return at once. */
const KEEPS_BUSY = "duration > 20us + 5 * max_waves";
/** A small ratio is 0 where fractions are cut off. */
const SHOWS_RATIOS = "resolution == 0";

const ARITHMETIC = [
  "SQ_INSTS_VALU",
  "VALUInsts",
  "SQ_ACTIVE_INST_VALU",
  "SQ_THREAD_CYCLES_VALU",
  "VALUUtilization",
];

const inEachDispatch = (each: string[], reason: string, when?: string): LawOfLife => ({
  each,
  holds: "value > 0",
  when,
  reason,
});
const inSomeDispatch = (each: string[], reason: string, when?: string): LawOfLife => ({
  ...inEachDispatch(each, reason, when),
  isOfWholeRun: true,
});

export const WAVE_CYCLES: Laws<LawOfLife> = {
  "wave-cycles": inEachDispatch(["SQ_WAVE_CYCLES"], "a wave takes at least one cycle", "SQ_WAVES > 0"),
};

export const LIFE: Laws<LawOfLife> = {
  clocks: inEachDispatch(
    ["GRBM_COUNT", "GRBM_GUI_ACTIVE", "SQ_CYCLES", "GPUBusy"],
    "the GPU's clock runs while a kernel does",
  ),
  waves: inEachDispatch(
    ["SQ_WAVES", "SQ_ITEMS", "SQ_WAVE_CYCLES", "SQ_BUSY_CYCLES", "SQ_INSTS", "SQ_IFETCH"],
    "every kernel runs a wave, which fetches an instruction and takes time",
  ),
  occupancy: inEachDispatch(
    ["OccupancyPercent", "MeanOccupancyPerCU", "MeanOccupancyPerActiveCU", "WaveDuration"],
    "every kernel runs a wave, which occupies a CU",
    SHOWS_RATIOS,
  ),
  "busy-arithmetic": inEachDispatch(
    ARITHMETIC,
    "a kernel that runs this long computes something",
    KEEPS_BUSY,
  ),
  "l2-requests": inEachDispatch(
    ["TCC_REQ"],
    "each launch reads its arguments through the L2 cache",
    DOES_WORK,
  ),
  launching: inSomeDispatch(
    [
      ...["GRBM_SPI_BUSY", "GRBM_CP_BUSY", "GRBM_CPC_BUSY", "CPC_CPC_STAT_BUSY", "CPF_CPF_STAT_BUSY"],
      ...["CPC_TG_SEND", "TCC_CYCLE"],
      ...["SQ_BUSY_CU_CYCLES", "SQ_ACTIVE_INST_ANY", "SQC_ICACHE_REQ"],
    ],
    "no kernel is launched without it",
  ),
  "first-pipe": {
    ...inSomeDispatch(
      ["SPI_CSN_BUSY", "SPI_CSN_WAVE", "SPI_CSN_NUM_THREADGROUPS"],
      "it should see the launches, unless their queues are on another pipe",
    ),
    // It has a counter for each pipe instead.
    except: ["gfx95"],
  },
  arithmetic: inSomeDispatch(ARITHMETIC, "a kernel needs vector arithmetic even to find its data", DOES_WORK),
  "scalar-arithmetic": inSomeDispatch(
    ["SQ_INSTS_SALU", "SALUInsts", "SALUBusy"],
    "a kernel that runs this long loops, by scalar instructions",
    `${KEEPS_BUSY} and ${SHOWS_RATIOS}`,
  ),
  "vector-memory": inSomeDispatch(
    [
      ...["SQ_INSTS_VMEM", "SQ_WAIT_ANY", "TA_TA_BUSY", "TA_BUSY_max", "TA_TOTAL_WAVEFRONTS", "TD_TD_BUSY"],
      ...["TCP_TOTAL_ACCESSES", "TCP_TOTAL_CACHE_ACCESSES", "TCP_UTCL1_REQUEST"],
    ],
    "a kernel has no effect without touching memory",
    DOES_WORK,
  ),
  l2: inSomeDispatch(
    [
      "TCC_REQ",
      "TCC_READ",
      "TCC_BUSY",
      "TCC_MISS",
      "TCC_EA_RDREQ",
      "GL2C_MISS",
      "GL2C_EA_RDREQ",
      "FETCH_SIZE",
    ],
    "code and arguments come from memory through the L2 cache",
    DOES_WORK,
  ),
  sharing: inSomeDispatch(
    ["TCC_HIT", "GL2C_HIT", "SQC_ICACHE_HITS"],
    "the waves of a large grid share their code and arguments",
    "min_waves > 1000",
  ),
  ratios: inSomeDispatch(
    ["VALUBusy", "MemUnitBusy", "L2CacheHit", "WaveDepWait", "WAVE_DEP_WAIT", "SIMD_UTILIZATION"],
    "the waves of a large grid compute, share their code and wait for memory",
    `min_waves > 1000 and ${SHOWS_RATIOS}`,
  ),
  arguments: {
    ...inSomeDispatch(
      ["SQ_INSTS_SMEM", "SFetchInsts", "SQC_DCACHE_REQ"],
      "a kernel reads its arguments by scalar loads",
      DOES_WORK,
    ),
    // These can preload arguments into registers.
    except: ["gfx94", "gfx95"],
  },
  "lds-allocated": inSomeDispatch(
    ["SQ_INSTS_LDS", "SQ_LDS_IDX_ACTIVE", "SQC_LDS_IDX_ACTIVE"],
    "the compiler keeps only LDS that a kernel uses",
    `lds_block_size > 0 and ${DOES_WORK}`,
  ),
  "lds-conflicts": inSomeDispatch(
    ["SQ_INSTS_LDS"],
    "only LDS instructions conflict",
    "SQ_LDS_BANK_CONFLICT > 0",
  ),
  "read-sizes": {
    holds: "GL2C_EA_RDREQ_32B + GL2C_EA_RDREQ_64B + GL2C_EA_RDREQ_128B > 0",
    when: DOES_WORK,
    isOfWholeRun: true,
    reason: "code and arguments come from memory through the L2 cache",
  },
};

/** Nearly every kernel moves these. They prove nothing beside live counters, but do in a file of zeros. */
export const USUALLY_ALIVE = [
  ...["SQ_INSTS_WAVE32", "SQ_INSTS_WAVE32_VALU", "SQ_INST_CYCLES_VMEM", "SQ_WAIT_INST_ANY"],
  ...["TA_BUSY_avr", "GL2C_EA_RDREQ_64B", "GL2C_EA_RDREQ_128B"],
];
