import type { Law, Laws } from "../law.js";

type Margin = Pick<Law, "tolerance" | "slack" | "acrossPasses">;

/** Instructions are counted exactly, and repeat from pass to pass unless a kernel polls. */
const INSTRUCTIONS: Margin = { tolerance: 0.01, slack: 10, acrossPasses: 0.1 };
/** Caches also serve the command processor, and what they hold differs from pass to pass. */
const REQUESTS: Margin = { tolerance: 0.02, slack: 200, acrossPasses: 0.15 };
/** Blocks start counting one after another, and cycles do not repeat from pass to pass. */
const CYCLES: Margin = { tolerance: 0.05, slack: 2000, acrossPasses: false };
/** The cycles of the whole dispatch do repeat, roughly. */
const CLOCKS: Margin = { tolerance: 0.02, slack: 200, acrossPasses: 0.45 };
/** Some releases cut a derived counter to an integer. */
const DERIVED: Margin = { tolerance: 0.01, slack: 1, acrossPasses: 0.15 };

const sum = (prefix: string, ends: string, suffix = "") =>
  ends
    .split(" ")
    .map((end) => prefix + end + suffix)
    .join(" + ");

const law = (holds: string, reason: string, margin: Margin, more?: Partial<Law>): Law => ({
  holds,
  reason,
  ...margin,
  ...more,
});

const partsOf = (whole: string, each: string[], reason: string, margin: Margin): Law =>
  law(`value <= ${whole}`, reason, margin, { each });

const ONE_TYPE = "each request has one memory type";
const ONE_OPERATION = "each reads, writes or is an atomic";
const PAIRS_AT_MOST = "the L2 gets each of the L1's requests, at best two in one line";
const AN_INSTRUCTION = "each access comes from an instruction";
const VALU_KINDS = ["ADD", "MUL", "FMA", "TRANS"].map((kind) => sum(`SQ_INSTS_VALU_${kind}_`, "F16 F32 F64"));

/** How the counters of one dispatch relate: sums, parts of wholes, and derived counters beside their inputs. */
export const RELATIONS: Laws = {
  "l2-hits": law("TCC_HIT + TCC_MISS == TCC_REQ", "each L2 request hits or misses", REQUESTS),
  "l2-operations": law("TCC_READ + TCC_WRITE + TCC_ATOMIC == TCC_REQ", ONE_OPERATION, REQUESTS),
  "l2-types": law(`${sum("TCC_", "NC UC CC RW", "_REQ")} == TCC_REQ`, ONE_TYPE, REQUESTS),
  "l2-streaming": law("TCC_STREAMING_REQ <= TCC_REQ", "some requests are streaming ones", REQUESTS),
  "l2-busy": law("TCC_BUSY <= TCC_CYCLE", "the L2 is busy in some of its cycles", CLOCKS),
  "read-sizes": law(
    `${sum("TCC_EA_RDREQ_", "32B 64B 128B")} <= TCC_EA_RDREQ`,
    "each read has one size",
    REQUESTS,
  ),
  "wide-reads": law("TCC_EA_RDREQ_32B + TCC_BUBBLE <= TCC_EA_RDREQ", "each read has one size", REQUESTS, {
    architectures: ["gfx94", "gfx95"],
  }),
  "dram-reads": law("TCC_EA_RDREQ_DRAM <= TCC_EA_RDREQ", "some of the L2's reads go to DRAM", REQUESTS),
  writes: partsOf(
    "TCC_EA_WRREQ",
    ["TCC_EA_WRREQ_64B", "TCC_EA_WRREQ_DRAM", "TCC_EA_ATOMIC"],
    "it counts some of the L2's writes",
    { ...REQUESTS, acrossPasses: 0.25 },
  ),
  "radeon-read-sizes": law(
    `${sum("GL2C_EA_RDREQ_", "32B 64B 96B 128B")} <= GL2C_EA_RDREQ`,
    "each read has one size",
    REQUESTS,
  ),
  "radeon-writes": law("GL2C_EA_WRREQ_64B <= GL2C_EA_WRREQ", "each write has one size", REQUESTS),

  "l1-read-types": law(
    `${sum("TCP_TCC_", "NC UC CC RW", "_READ_REQ")} == TCP_TCC_READ_REQ`,
    ONE_TYPE,
    REQUESTS,
  ),
  "l1-write-types": law(
    `${sum("TCP_TCC_", "NC UC CC RW", "_WRITE_REQ")} == TCP_TCC_WRITE_REQ`,
    ONE_TYPE,
    REQUESTS,
  ),
  "l1-atomic-types": law(
    `${sum("TCP_TCC_", "NC UC CC RW", "_ATOMIC_REQ")} == ${sum("TCP_TCC_ATOMIC_", "WITH WITHOUT", "_RET_REQ")}`,
    ONE_TYPE,
    REQUESTS,
  ),
  "l1-accesses": law(
    `${sum("TCP_TOTAL_", "READ WRITE ATOMIC_WITH_RET ATOMIC_WITHOUT_RET")} <= TCP_TOTAL_ACCESSES`,
    ONE_OPERATION,
    INSTRUCTIONS,
  ),
  "l1-reads-arrive": law("TCP_TCC_READ_REQ <= 2 * TCC_READ", PAIRS_AT_MOST, REQUESTS),
  "l1-writes-arrive": law("TCP_TCC_WRITE_REQ <= 2 * TCC_WRITE", PAIRS_AT_MOST, REQUESTS),
  translations: law(
    `${sum("TCP_UTCL1_TRANSLATION_", "HIT MISS")} <= TCP_UTCL1_REQUEST`,
    "a translation hits or misses, but not both",
    REQUESTS,
  ),
  "l1-clocks": law(
    "TCP_GATE_EN2 <= TCP_GATE_EN1",
    "the L1's core runs only while its interface does",
    CYCLES,
  ),
  "flat-operations": law(
    `${sum("TA_FLAT_", "READ WRITE ATOMIC", "_WAVEFRONTS")} <= TA_FLAT_WAVEFRONTS`,
    ONE_OPERATION,
    INSTRUCTIONS,
  ),
  "buffer-operations": law(
    `${sum("TA_BUFFER_", "READ WRITE ATOMIC", "_WAVEFRONTS")} <= TA_BUFFER_WAVEFRONTS`,
    ONE_OPERATION,
    INSTRUCTIONS,
  ),
  addressing: law(
    "TA_FLAT_WAVEFRONTS + TA_BUFFER_WAVEFRONTS <= TA_TOTAL_WAVEFRONTS",
    "an access is flat or through a buffer, but not both",
    INSTRUCTIONS,
  ),
  "accesses-issued": law("value <= SQ_INSTS_VMEM", AN_INSTRUCTION, INSTRUCTIONS, {
    each: ["TA_TOTAL_WAVEFRONTS", "TA_FLAT_WAVEFRONTS", "TA_BUFFER_WAVEFRONTS", "TD_LOAD_WAVEFRONT"],
  }),
  "reads-issued": law("TA_FLAT_READ_WAVEFRONTS <= SQ_INSTS_VMEM_RD", AN_INSTRUCTION, INSTRUCTIONS),
  "writes-issued": law("TA_FLAT_WRITE_WAVEFRONTS <= SQ_INSTS_VMEM_WR", AN_INSTRUCTION, INSTRUCTIONS),
  "data-returns": partsOf(
    "TD_LOAD_WAVEFRONT",
    ["TD_STORE_WAVEFRONT", "TD_ATOMIC_WAVEFRONT", "TD_COALESCABLE_WAVEFRONT"],
    "the count of loads includes stores and atomics",
    INSTRUCTIONS,
  ),
  "data-stalls": law("TD_TC_STALL <= TD_TD_BUSY", "a unit that waits for data counts as busy", CYCLES),

  ...Object.fromEntries(
    Object.entries({ instruction: "SQC_ICACHE_", scalar: "SQC_DCACHE_" }).map(([name, cache]) => [
      `${name}-cache`,
      law(
        `${sum(cache, "HITS MISSES MISSES_DUPLICATE")} == ${cache}REQ`,
        "each request hits or misses",
        REQUESTS,
      ),
    ]),
  ),
  "scalar-sizes": law(
    `${sum("SQC_DCACHE_REQ_READ_", "1 2 4 8 16")} + SQC_DCACHE_ATOMIC <= SQC_DCACHE_REQ`,
    "each scalar read has one size",
    INSTRUCTIONS,
  ),
  "scalar-misses": law(
    `${sum("SQC_TC_", "INST DATA_READ DATA_WRITE DATA_ATOMIC", "_REQ")} <= SQC_TC_REQ`,
    "each request is for code or for data",
    { ...REQUESTS, acrossPasses: false },
  ),
  fetches: law("SQ_IFETCH == SQC_ICACHE_REQ", "each fetch is a request to the instruction cache", REQUESTS),

  // SQ_INSTS_LDS is left out, as a flat instruction may count there too.
  instructions: law(
    `${sum("SQ_INSTS_", "VALU SALU SMEM VMEM BRANCH SENDMSG")} <= SQ_INSTS`,
    "each instruction is of one kind",
    INSTRUCTIONS,
  ),
  "other-instructions": partsOf(
    "SQ_INSTS",
    ["SQ_INSTS_LDS", "SQ_INSTS_FLAT", "SQ_INSTS_GDS", "SQ_INSTS_VMEM_RD", "SQ_INSTS_VMEM_WR"],
    "it counts some of the instructions",
    INSTRUCTIONS,
  ),
  // Cache invalidations are neither.
  "memory-instructions": law("SQ_INSTS_VMEM_RD + SQ_INSTS_VMEM_WR == SQ_INSTS_VMEM", "each reads or writes", {
    ...INSTRUCTIONS,
    tolerance: 0.05,
  }),
  "flat-to-lds": law(
    "SQ_INSTS_FLAT_LDS_ONLY <= SQ_INSTS_FLAT",
    "some flat instructions go to LDS",
    INSTRUCTIONS,
  ),
  "vector-instructions": law(
    `${VALU_KINDS.join(" + ")} + ${sum("SQ_INSTS_VALU_", "INT32 INT64 CVT")} <= SQ_INSTS_VALU`,
    "each vector instruction is of one kind",
    INSTRUCTIONS,
  ),
  "matrix-instructions": law(
    "SQ_INSTS_MFMA <= SQ_INSTS_VALU",
    "they count as vector instructions",
    INSTRUCTIONS,
  ),
  "matrix-types": law(
    `${sum("SQ_INSTS_VALU_MFMA_", "I8 F8 F16 BF16 F32 F64")} <= SQ_INSTS_MFMA`,
    "each matrix instruction has one data type",
    INSTRUCTIONS,
  ),
  "lds-operations": law(
    `${sum("SQ_INSTS_LDS_", "LOAD STORE ATOMIC")} <= SQ_INSTS_LDS`,
    ONE_OPERATION,
    INSTRUCTIONS,
  ),
  "wave32-instructions": law(
    "SQ_INSTS_WAVE32_VALU + SQ_INSTS_WAVE32_LDS <= SQ_INSTS_WAVE32",
    "each instruction is of one kind",
    INSTRUCTIONS,
  ),
  "lds-conflicts": law(
    "SQ_LDS_BANK_CONFLICT <= SQ_LDS_IDX_ACTIVE",
    "a stalled LDS counts as active",
    REQUESTS,
  ),
  "conflicts-per-instruction": law(
    "SQ_LDS_BANK_CONFLICT <= 1024 * SQ_INSTS_LDS",
    "at worst an instruction's lanes take turns, word by word",
    REQUESTS,
  ),
  "radeon-lds-conflicts": law(
    "SQC_LDS_BANK_CONFLICT <= SQC_LDS_IDX_ACTIVE",
    "a stalled LDS counts as active",
    REQUESTS,
  ),
  lanes: law("SQ_THREAD_CYCLES_VALU <= 64 * SQ_ACTIVE_INST_VALU", "a wave has at most 64 threads", REQUESTS),
  "vector-time": law("SQ_INSTS_VALU <= 2 * SQ_ACTIVE_INST_VALU", "an instruction takes time", INSTRUCTIONS),
  "instruction-time": law(
    `${sum("SQ_ACTIVE_INST_", "VALU SCA MISC FLAT VMEM")} <= SQ_ACTIVE_INST_ANY`,
    "each instruction is of one kind",
    REQUESTS,
  ),
  "lds-time": law(
    "SQ_ACTIVE_INST_LDS <= SQ_ACTIVE_INST_ANY",
    "some of the instructions are for LDS",
    REQUESTS,
  ),

  "wave-widths": law(
    "SQ_WAVES_EQ_64 + SQ_WAVES_LT_64 <= SQ_WAVES",
    "a wave is full or it is not",
    INSTRUCTIONS,
  ),
  "narrow-waves": partsOf("SQ_WAVES", ["SQ_WAVES_LT_*"], "it counts some of the waves", INSTRUCTIONS),
  "wave-minimum": law("value >= SQ_WAVES", "each wave fetches and runs an instruction", INSTRUCTIONS, {
    each: ["SQ_INSTS", "SQ_IFETCH", "SQ_WAVE_CYCLES"],
  }),
  "wave-states": law(
    "SQ_WAIT_ANY + SQ_WAIT_INST_ANY + SQ_ACTIVE_INST_ANY <= SQ_WAVE_CYCLES",
    "a wave waits for data, waits to issue, or works",
    CYCLES,
    { except: ["gfx1"] },
  ),
  "radeon-wave-states": {
    ...partsOf("SQ_WAVE_CYCLES", ["SQ_WAIT_*"], "a wave waits for some of its time", CYCLES),
    architectures: ["gfx1"],
  },
  "lds-waits": law("SQ_WAIT_INST_LDS <= SQ_WAIT_INST_ANY", "some waits to issue are for LDS", CYCLES),

  "gpu-active": law("GRBM_GUI_ACTIVE <= GRBM_COUNT", "the GPU is active in some of its cycles", CLOCKS),
  "blocks-busy": partsOf(
    "GRBM_COUNT",
    ["GRBM_*_BUSY", "CPC_CPC_*", "CPC_ME1_*", "CPF_*"],
    "it counts some of the GPU's cycles",
    { ...CYCLES, tolerance: 0.1, slack: 20_000 },
  ),
  "units-busy": partsOf(
    "max_cus_per_xcc * GRBM_COUNT",
    ["SQ_BUSY_CU_CYCLES", "TA_TA_BUSY", "TD_TD_BUSY", "TCP_GATE_*"],
    "each CU is busy in some of the GPU's cycles",
    CYCLES,
  ),
  "waves-in-flight": partsOf(
    "40 * max_cus_per_xcc * GRBM_COUNT",
    ["SQ_WAVE_CYCLES"],
    "no CU holds more than 40 waves",
    CYCLES,
  ),
  "sequencer-clocks": partsOf(
    "32 * GRBM_COUNT",
    ["SQ_CYCLES", "TCC_CYCLE"],
    "an XCC has at most 32 of these units",
    CYCLES,
  ),
  "one-clock": law(
    "value >= GRBM_COUNT",
    "each XCC has such a unit, which runs on its clock",
    { ...CYCLES, slack: 20_000 },
    { each: ["SQ_CYCLES", "TCC_CYCLE"] },
  ),
  "sequencers-busy": law("SQ_BUSY_CYCLES <= SQ_CYCLES", "a sequencer is busy in some of its cycles", CLOCKS),
  "dispatchers-busy": law("SPI_CSN_BUSY <= SPI_CSN_WINDOW_VALID", "it is busy in some of its cycles", CLOCKS),
  "least-busy": law("TA_BUSY_min <= TA_BUSY_avr", "a minimum is not above the mean", CYCLES),
  "most-busy": law("TA_BUSY_avr <= TA_BUSY_max", "a mean is not above the maximum", CYCLES),

  "l2-hit-rate": law("L2CacheHit == 100 * TCC_HIT / (TCC_HIT + TCC_MISS)", "it is derived so", DERIVED),
  "radeon-l2-hit-rate": law(
    "L2CacheHit == 100 * GL2C_HIT / (GL2C_HIT + GL2C_MISS)",
    "it is derived so",
    DERIVED,
  ),
  // It divides the largest XCC's counts, where a file has their sums.
  "gpu-busy": law("GPUBusy == 100 * GRBM_GUI_ACTIVE / GRBM_COUNT", "it is derived so", {
    ...DERIVED,
    tolerance: 0.1,
    acrossPasses: false,
  }),
  "memory-stalls": law("MemUnitStalled <= MemUnitBusy", "a stalled unit counts as busy", {
    ...DERIVED,
    tolerance: 0.02,
    acrossPasses: false,
  }),
  "valu-per-wave": law("VALUInsts == SQ_INSTS_VALU / SQ_WAVES", "it is derived so", DERIVED),
  "salu-per-wave": law("SALUInsts == SQ_INSTS_SALU / SQ_WAVES", "it is derived so", DERIVED),
  "smem-per-wave": law("SFetchInsts == SQ_INSTS_SMEM / SQ_WAVES", "it is derived so", DERIVED),
  ...Object.fromEntries(
    (
      [
        ["fetched", "FETCH_SIZE", "TCC_EA_RDREQ", 128],
        ["written", "WRITE_SIZE", "TCC_EA_WRREQ", 64],
        ["radeon-fetched", "FETCH_SIZE", "GL2C_EA_RDREQ", 256],
        ["radeon-written", "WRITE_SIZE", "GL2C_EA_WRREQ", 256],
      ] as const
    ).flatMap(([name, kilobytes, requests, largest]) => [
      [
        `least-${name}`,
        law(`${kilobytes} >= 32 * ${requests} / 1024`, "a request moves 32 bytes or more", DERIVED),
      ],
      [
        `most-${name}`,
        // gfx906 has a second path to memory, with counters of its own.
        law(
          `${kilobytes} <= ${largest} * ${requests} / 1024`,
          `a request moves up to ${largest} bytes`,
          DERIVED,
          {
            except: ["gfx906"],
          },
        ),
      ],
    ]),
  ),
};

/** The counters of requests to and from the L2 cache of an Instinct GPU. */
export const L2_REQUESTS = [
  "TCC_REQ",
  "TCC_*_REQ",
  "TCC_HIT",
  "TCC_MISS",
  "TCC_READ",
  "TCC_WRITE",
  "TCC_ATOMIC",
  "TCC_EA_RDREQ",
  "TCC_EA_WRREQ",
];

/** For counters whose instances were collected beside their total. Perhaps not all instances were. */
export const INSTANCES_IN_TOTAL = {
  each: L2_REQUESTS,
  reason: "the instances of a counter add up to its total",
  ...REQUESTS,
  acrossPasses: 0.25,
};

/** For a counter that was collected under two names, such as `SQ_WAVES` and `SQ_WAVES_sum`. */
export const SPELLINGS_AGREE = { reason: "both name one count", ...DERIVED, acrossPasses: false as const };
