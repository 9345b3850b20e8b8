import { GPU } from "../../testing/agents.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { arbiter } from "./arbiter.js";
import { decoded } from "./decoded.js";
import { dispatchResolves } from "./dispatch-resolves.js";
import { hardwareIds } from "./hardware-ids.js";
import { instructionClass } from "./instruction-class.js";
import { waveCount } from "./wave-count.js";

const MI300 = { ...GPU, name: "gfx942", num_xcc: 8, simd_per_cu: 4 };
const RADEON = { ...GPU, node_id: 2, logical_node_id: 2, name: "gfx1201", num_xcc: 1, simd_per_cu: 2 };

const on = (agent: object[], ...samples: object[]) => ({ agent, pc_sample_stochastic: samples });
const issued = (instruction: string, type: string, more = {}) => ({
  instruction,
  wave_issued: 1,
  instruction_type: `ROCPROFILER_PC_SAMPLING_INSTRUCTION_TYPE_${type}`,
  issue_valu: 0,
  ...more,
});
const stalled = (instruction: string, reason: string, more = {}) => ({
  instruction,
  wave_issued: 0,
  stall_reason: `ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_${reason}`,
  issue_valu: 0,
  ...more,
});

const UNKNOWN = "Unrecognized code object id, physical virtual address of PC:4096";
const indexed = (
  instruction_index: number,
  code_object_id: number,
  instruction?: string,
  comment?: string,
) => ({
  instruction_index,
  code_object_id,
  instruction,
  comment,
});

describeRule(decoded, {
  valid: [
    {
      name: "JSON",
      records: { pc_sample_host_trap: [indexed(0, 1, "s_nop 0", ""), indexed(-1, 0, "", "")] },
    },
    {
      name: "CSV",
      formats: {
        csv: {
          pc_sample_host_trap: [
            { instruction: "s_nop 0", comment: "" },
            { instruction: "", comment: UNKNOWN },
          ],
        },
      },
    },
  ],
  invalid: [
    {
      name: "JSON",
      records: {
        pc_sample_host_trap: [
          indexed(-1, 3, "", ""),
          indexed(0, 0, "s_nop 0", ""),
          indexed(7, 1),
          indexed(1, 1, "s_nop 0"),
        ],
      },
      findings: [
        "inst_index is -1, but its code object id is 3",
        "inst_index is 0, but its code object id is 0",
        { message: "7, is outside strings.pc_sample_instructions", at: { line: 3 } },
        "outside strings.pc_sample_comments",
      ],
    },
    {
      name: "CSV",
      formats: {
        csv: {
          pc_sample_host_trap: [
            { instruction: "", comment: "a.cpp:1" },
            { instruction: "s_nop 0", comment: UNKNOWN },
          ],
        },
      },
      findings: ["it has no instruction", "its code object is unknown, yet"],
    },
  ],
});

const sampled = (...ids: number[]) => ids.map((dispatch_id) => ({ dispatch_id }));

describeRule(dispatchResolves, {
  valid: [
    {
      name: "known ids and 0",
      records: { kernel_dispatch: sampled(1, 2), pc_sample_host_trap: sampled(2, 0, 2) },
    },
  ],
  invalid: [
    {
      name: "an id that is lost between two others",
      records: { kernel_dispatch: sampled(1, 3), pc_sample_host_trap: sampled(2) },
      findings: ["no kernel record has"],
    },
    {
      name: "a wrong id under the launch of a traced kernel",
      records: {
        kernel_dispatch: [{ dispatch_id: 1, correlation_id: 7 }],
        pc_sample_host_trap: [{ dispatch_id: 99, correlation_id: 7 }],
      },
      findings: ["no kernel record has"],
    },
    {
      name: "an id of a kernel that may have run outside the trace",
      status: "warned",
      records: { kernel_dispatch: sampled(1), pc_sample_host_trap: sampled(1, 3) },
      findings: [{ message: "no kernel record has", at: { line: 2 } }],
    },
  ],
  notApplicable: [
    { name: "no kernel trace", records: { pc_sample_host_trap: sampled(1) }, reason: "no kernel trace" },
  ],
});

const seat = (agent: number, chiplet: number, simd: number, wave_slot: number) => ({
  agent_label: `node ${agent}`,
  chiplet,
  simd,
  wave_slot,
});

describeRule(hardwareIds, {
  valid: [
    {
      name: "the last of each, on two kinds of GPU",
      records: on([MI300, RADEON], seat(1, 7, 3, 7), seat(2, 0, 3, 7)),
    },
  ],
  invalid: [
    {
      name: "one past each",
      records: on([MI300, RADEON], seat(1, 8, 0, 0), seat(1, 0, 4, 0), seat(1, 0, 0, 8), seat(2, 1, 0, 0)),
      findings: [
        "chiplet is 8, but its agent has num_xcc 8",
        "simd is 4",
        "wave slot is 8",
        { message: "chiplet is 1, but its agent has num_xcc 1", at: { line: 4 } },
      ],
    },
  ],
});

describeRule(waveCount, {
  valid: [
    { name: "0 to 32", records: on([MI300], { wave_count: 0 }, { wave_count: 32 }) },
    {
      name: "more on the machine's other GPU, by the sample's dispatch",
      records: {
        ...on([MI300, RADEON], { wave_count: 1, dispatch_id: 1 }, { wave_count: 40, dispatch_id: 2 }),
        kernel_dispatch: [1, 2].map((id) => ({ dispatch_id: id, agent_label: `node ${id}` })),
      },
    },
  ],
  invalid: [
    {
      name: "33",
      records: on([MI300], { wave_count: 33 }),
      findings: [{ message: "wave count is 33", at: { line: 1 } }],
    },
    {
      name: "with the architecture as an option",
      records: { pc_sample_stochastic: [{ wave_count: 33 }] },
      options: { architecture: "gfx942" },
      findings: ["wave count is 33"],
    },
  ],
  notApplicable: [
    { name: "another architecture", records: on([RADEON], { wave_count: 40 }), reason: "gfx9" },
  ],
});

describeRule(instructionClass, {
  valid: [
    {
      name: "each class",
      records: on(
        [MI300],
        issued("v_add_u32 v0, v1, v2", "VALU"),
        issued("v_mfma_f32_4x4x1f32 a[0:3]", "MATRIX"),
        issued("v_mfma_f64_4x4x4f64 a[0:1]", "VALU"),
        issued("global_load_dword v0", "FLAT"),
        issued("s_cbranch_execz 4", "BRANCH_NOT_TAKEN"),
        issued("image_sample v0", "TEX"),
        stalled("s_waitcnt vmcnt(0)", "WAITCNT"),
        stalled("s_barrier", "BARRIER_WAIT"),
        stalled("global_load_dword v0", "OTHER_WAIT"),
        stalled("s_sleep 1", "SLEEP_WAIT"),
        stalled("ds_read_b32 v0", "ALU_DEPENDENCY"),
        stalled("s_nop 0", "NO_INSTRUCTION_AVAILABLE"),
      ),
    },
  ],
  invalid: [
    {
      name: "a wrong type, a wrong reason, and an instruction that is never issued",
      records: on(
        [MI300],
        issued("s_mov_b32 s0, 0", "VALU"),
        stalled("v_mov_b32 v0, 0", "WAITCNT"),
        issued("s_waitcnt 0", "SCALAR"),
      ),
      findings: [
        "was issued as VALU, but is of type SCALAR",
        { message: "stalls on WAITCNT, but can only on", at: { line: 2 } },
        "never is issued",
      ],
    },
  ],
});

describeRule(arbiter, {
  valid: [
    {
      name: "issued, lost and stalled",
      records: on(
        [MI300],
        issued("v_add_u32 v0", "VALU", { issue_valu: 1, dual_issue_valu: 1 }),
        stalled("v_add_u32 v0", "ARBITER_NOT_WIN", { issue_matrix: 1, stall_matrix: 1 }),
        stalled("ds_read_b32 v0", "ARBITER_WIN_EX_STALL", { issue_lds: 1, stall_lds: 1 }),
        stalled("flat_load_dword v0", "ARBITER_NOT_WIN"),
      ),
    },
  ],
  invalid: [
    {
      name: "each contradiction",
      records: on(
        [MI300],
        stalled("s_nop 0", "INTERNAL_INSTRUCTION", { stall_exp: 1 }),
        stalled("s_nop 0", "INTERNAL_INSTRUCTION", { stall_lds: 1 }),
        stalled("s_nop 0", "INTERNAL_INSTRUCTION", { dual_issue_valu: 1 }),
        issued("s_mov_b32 s0, 0", "SCALAR", { issue_scalar: 1, stall_scalar: 1 }),
        stalled("ds_read_b32 v0", "ARBITER_WIN_EX_STALL", { issue_lds: 1 }),
        stalled("s_branch 4", "ARBITER_NOT_WIN"),
      ),
      findings: [
        "arb_state_stall_exp is set",
        "the lds pipe stalled, although it got no instruction",
        "dual_issue_valu is set",
        { message: "it was issued, but the scalar pipe stalled", at: { line: 4 } },
        "ARBITER_WIN_EX_STALL, but the lds pipe did not stall",
        "ARBITER_NOT_WIN, but the misc pipe got no instruction",
      ],
    },
  ],
});
