import type { Laws } from "../law.js";
import { L2_REQUESTS } from "./relations.js";

/** The two sides of a ratio are started and stopped a few cycles apart. */
const SKEW = 0.02;

/** How large one counter can be: by its meaning, by the GPU and the time that it had, or by the grid. */
export const LIMITS: Laws = {
  "hit-rate": {
    each: ["L2CacheHit"],
    holds: "value <= 100",
    slack: 1e-4,
    severity: "error",
    reason: "it is the hits as a percentage of hits and misses",
  },
  percentages: {
    each: [
      ...["GPUBusy", "VALUUtilization", "SALUBusy", "MemUnitBusy", "MemUnitStalled", "WriteUnitStalled"],
      ...["LDSBankConflict", "ALUStalledByLDS", "LdsUtil", "MfmaUtil", "vL1dCacheUtil", "*HitRate"],
      ...[
        "CpUtil",
        "EaUtil",
        "SpiUtil",
        "TaUtil",
        "TcUtil",
        "CP_UTIL",
        "EA_UTIL",
        "GDS_UTIL",
        "SPI_UTIL",
        "TA_UTIL",
      ],
      ...["WaveDepWait", "WaveExec", "WaveIssueWait", "WAVE_DEP_WAIT", "WAVE_ISSUE_WAIT"],
      ...["vL1d*StallRate", "vL1dDataPendRate", "L2CacheTagRamStallRate"],
    ],
    holds: "value <= 100",
    tolerance: SKEW,
    reason: "it is a part of a whole, in percent",
  },
  "valu-busy": {
    each: ["VALUBusy", "ValuPipeIssueUtil"],
    holds: "value <= 100",
    // It issues two at once.
    except: ["gfx95"],
    tolerance: 0.1,
    reason: "it is the share of cycles with a vector instruction, in percent",
  },
  "valu-busy-twice": {
    each: ["VALUBusy", "ValuPipeIssueUtil"],
    holds: "value <= 200",
    architectures: ["gfx95"],
    tolerance: SKEW,
    reason: "a SIMD issues at most two vector instructions at once",
  },
  "occupancy-percent": {
    each: ["OccupancyPercent"],
    holds: "value <= 100",
    // Its formula assumes 32 waves to a CU, and these hold 40.
    except: ["gfx900", "gfx906", "gfx908", "gfx101"],
    tolerance: SKEW,
    reason: "it is the share of wave slots in use, in percent",
  },
  "waves-per-cu": {
    each: ["MeanOccupancyPerCU"],
    holds: "value <= 40",
    tolerance: SKEW,
    reason: "no CU holds more than 40 waves",
  },
  "active-threads": {
    each: ["AvgNumActiveThreads"],
    holds: "value <= 64",
    tolerance: SKEW,
    reason: "a wave has at most 64 threads",
  },
  "simd-utilization": {
    each: ["SIMD_UTILIZATION"],
    holds: "value <= 1",
    tolerance: SKEW,
    reason: "it is the share of cycles in which a CU is busy",
  },

  "clock-rate": {
    each: ["GRBM_*", "CPC_CPC_*", "CPC_ME1_*", "CPF_*"],
    holds: "value <= max_xccs * max_counted_cycles",
    reason: "each XCC counts it at most once a cycle",
  },
  "clock-runs": {
    each: ["GRBM_COUNT", "GRBM_GUI_ACTIVE"],
    holds: "value >= min_counted_cycles",
    reason: "no GPU works at so slow a clock",
  },
  "unit-cycles": {
    each: [
      ...["SQ_CYCLES", "SQ_BUSY_CYCLES", "SQ_BUSY_CU_CYCLES", "SQ_LDS_IDX_ACTIVE", "SQ_LDS_BANK_CONFLICT"],
      ...["TA_*", "TD_*", "TCP_GATE_*", "TCP_*_STALL_CYCLES", "TCC_CYCLE", "TCC_BUSY", "TCC_*_STALL"],
    ],
    holds: "value <= 2 * max_cus * max_counted_cycles",
    reason: "a GPU has at most two such units to a CU, and each counts once a cycle",
  },
  "wave-time": {
    each: ["SQ_WAVE_CYCLES", "SQ_WAIT_*", "SQ_ACTIVE_INST_*"],
    holds: "value <= 40 * max_cus * max_counted_cycles",
    reason: "no CU holds more than 40 waves",
  },
  "issue-rate": {
    each: [
      ...[
        "SQ_INSTS_VALU",
        "SQ_INSTS_SALU",
        "SQ_INSTS_SMEM",
        "SQ_INSTS_VMEM*",
        "SQ_INSTS_FLAT",
        "SQ_INSTS_LDS",
      ],
      ...["SQ_INSTS_BRANCH", "SQ_INSTS_MFMA", "SQ_INSTS_TEX_*", "SQ_INSTS_VALU_INT*", "SQ_INSTS_VALU_CVT"],
      ...["SQ_INSTS_VALU_ADD_*", "SQ_INSTS_VALU_MUL_*", "SQ_INSTS_VALU_FMA_*", "SQ_INSTS_VALU_TRANS_*"],
      ...["SQ_IFETCH", "SQC_ICACHE_REQ", "SQC_DCACHE_REQ", "SQ_WAVES"],
    ],
    holds: "value <= 2 * max_cus * max_cycles",
    reason: "a CU issues at most two of a kind in a cycle",
  },
  "issue-rate-of-all": {
    each: ["SQ_INSTS"],
    holds: "value <= 10 * max_cus * max_cycles",
    reason: "a CU issues at most ten instructions in a cycle",
  },
  "issue-rate-per-wave": {
    each: [
      "VALUInsts",
      "SALUInsts",
      "*FetchInsts",
      "VWriteInsts",
      "LDSInsts",
      "FlatVMemInsts",
      "FlatLDSInsts",
    ],
    holds: "value <= 2 * max_cus * max_cycles / min_waves",
    reason: "a CU issues at most two of a kind in a cycle",
  },
  "l2-rate": {
    each: [...L2_REQUESTS, "TCP_TCC_*_REQ", "GL2C_HIT", "GL2C_MISS", "GL2C_EA_RDREQ*", "GL2C_EA_WRREQ"],
    holds: "value <= 2 * max_cus * max_cycles",
    reason: "a GPU has at most two L2 channels to a CU, and each takes one request in a cycle",
  },
  bandwidth: {
    each: ["FETCH_SIZE", "WRITE_SIZE"],
    holds: "value <= 20000 * max_duration / 1024",
    reason: "nothing behind an L2 cache moves 20 TB/s",
  },
  "bandwidth-of-one-die": {
    each: ["FETCH_SIZE", "WRITE_SIZE"],
    holds: "value <= 2500 * max_duration / 1024",
    architectures: ["gfx90"],
    reason: "this GPU's memory and links together move less than 2.5 TB/s",
  },
  "any-rate": {
    each: ["SQ_*", "SQC_*", "TCP_*", "TCC_*", "TCA_*", "GL2C_*", "SPI_*", "CPC_*"],
    holds: "value <= 4096 * max_cus * max_counted_cycles",
    reason: "not even a sum of all that is in flight grows so fast",
  },

  // A CSV file prints the grid modulo 2^32, so counts that need a larger one are let be.
  "grid-items": {
    holds: "SQ_ITEMS == grid_size",
    when: "SQ_ITEMS < 0x100000000",
    reason: "each work-item of the grid is started once",
  },
  "grid-full-waves": {
    holds: "SQ_WAVES_EQ_64 == grid_size / 64",
    when: "workgroup_size % 64 == 0 and max_workgroups * workgroup_size == grid_size and SQ_WAVES_EQ_64 < 0x4000000",
    reason: "every wave of this grid is full",
  },
  // Each of these sees one pipe, and reads 0 for a queue on another.
  ...Object.fromEntries(
    [
      ["waves", "SPI_CSN_WAVE", "waves"],
      ["workgroups", "SPI_CSN_NUM_THREADGROUPS", "workgroups"],
      ["sent-workgroups", "CPC_TG_SEND", "workgroups"],
      ...[0, 1, 2, 3].flatMap((pipe) => [
        [`waves-of-pipe-${pipe}`, `SPI_CS${pipe}_WAVE`, "waves"],
        [`workgroups-of-pipe-${pipe}`, `SPI_CS${pipe}_NUM_THREADGROUPS`, "workgroups"],
      ]),
    ].map(([name, counter, unit]) => [
      `grid-${name}`,
      {
        holds: `${counter} == min_${unit}`,
        when: `min_workgroups == max_workgroups and grid_size % workgroup_size == 0 and 0 < ${counter} < 0x400000`,
        reason: `the grid has that many ${unit}`,
      },
    ]),
  ),
};
