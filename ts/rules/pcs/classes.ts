import type { Pipe } from "../../model/domains/sampling.js";

export const NOT_WON = "ARBITER_NOT_WIN";
export const WON_BUT_STALLED = "ARBITER_WIN_EX_STALL";
/** These are states of the wave, whatever its next instruction: it sleeps, or waits for a page as with HSA_XNACK=1. */
export const WAVE_WAITS = ["OTHER_WAIT", "SLEEP_WAIT"];
const DEPENDENCY = "ALU_DEPENDENCY";
const ARBITER = [NOT_WON, WON_BUT_STALLED];

/** How the instructions of one class show in the stochastic samples of gfx9. */
export interface InstructionClass {
  /** When issued. None if the instruction never is. */
  types: readonly string[];
  /** When not issued. */
  reasons: readonly string[];
  pipe: Pipe | undefined;
}

const of = (types: string[], reasons: string[], pipe?: Pipe): InstructionClass => ({
  types,
  reasons: ["NO_INSTRUCTION_AVAILABLE", ...reasons],
  pipe,
});

/** The first pattern that matches counts. Null stands for instructions whose behaviour is not known. */
const CLASSES: readonly [RegExp, InstructionClass | null][] = [
  // Double precision goes through the VALU's arbiter.
  [/^v_mfma_f64/, of(["MATRIX", "VALU"], ARBITER)],
  [/^v_mfma/, of(["MATRIX"], ARBITER, "matrix")],
  [/^(v_smfmac|v_nop|ds_gws|ds_nop|buffer_wb|buffer_inv)/, null],
  [/^v_/, of(["VALU"], ARBITER, "valu")],
  [/^(flat|global)_/, of(["FLAT"], [...ARBITER, DEPENDENCY], "flat")],
  [/^ds_/, of(["LDS"], [...ARBITER, DEPENDENCY], "lds")],
  [/^buffer_/, of(["TEX"], [...ARBITER, DEPENDENCY], "vmem_tex")],
  [/^s_branch/, of(["BRANCH_TAKEN"], [NOT_WON], "misc")],
  [/^s_cbranch/, of(["BRANCH_TAKEN", "BRANCH_NOT_TAKEN"], [...ARBITER, DEPENDENCY], "misc")],
  [/^s_barrier/, of(["BARRIER"], [NOT_WON, "BARRIER_WAIT"], "misc")],
  [/^s_(swappc|setpc)/, of(["JUMP"], [])],
  [/^s_sendmsg/, of(["MESSAGE"], [DEPENDENCY])],
  [/^s_wakeup/, of(["OTHER"], [NOT_WON])],
  [/^s_waitcnt/, of([], ["WAITCNT"])],
  [/^s_(nop|sleep)/, of([], ["INTERNAL_INSTRUCTION"])],
  [/^s_(endpgm|call|rfe|trap|setprio|sethalt|setkill|set_gpr_idx|icache|ttrace|incperf|decperf)/, null],
  [/^s_/, of(["SCALAR"], [...ARBITER, DEPENDENCY], "scalar")],
];

export function classOf(instruction: string): InstructionClass | undefined {
  return CLASSES.find(([pattern]) => pattern.test(instruction))?.[1] ?? undefined;
}

/** `VALU` for `ROCPROFILER_PC_SAMPLING_INSTRUCTION_TYPE_VALU`, and the same for a stall reason. */
export function withoutPrefix(name: string): string {
  return name.replace(/^ROCPROFILER_PC_SAMPLING_INSTRUCTION_(TYPE|NOT_ISSUED_REASON)_/, "");
}
