// What upstream's `exec_mask_manipulation` program must give: 64 kernels of 1 to 64 lanes, then one that diverges.
import * as z from "zod/mini";
import type { Table } from "../../model/table.js";
import { count } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { countDistinct, sourceLine } from "./shared.js";

const LAST_DISPATCH = 65;
const LAST_WORKGROUP = 1023;
const WAVES_IN_LAST = 4;

/** The branches of the last kernel: even lanes take one, odd lanes the other. */
const BRANCHES = [
  { instruction: "v_rcp_f64", mask: 0x5555555555555555n, first: 288, last: 387 },
  { instruction: "v_rcp_f32", mask: 0xaaaaaaaaaaaaaaaan, first: 391, last: 490 },
];

/** The trap handler now and then records a wrong mask. Upstream allows this many in each group of samples. */
const STRAY_MASKS = 10;

function branchOf(table: Table, row: number) {
  if (table.cell("dispatch_id", row) !== LAST_DISPATCH) return undefined;
  return BRANCHES.find(({ instruction }) => table.cell("instruction", row)?.startsWith(instruction));
}

function faultOf(table: Table, row: number): string | undefined {
  const cell = (name: Parameters<Table["cell"]>[0]) => Number(table.cell(name, row) ?? 0);
  const dispatch = cell("dispatch_id");
  const isText = (text = "") => text !== "" && text !== "nullptr";
  const isDecoded = isText(table.cell("instruction", row));
  if (cell("correlation_id") !== dispatch) return "the correlation id is not the dispatch id";
  if (dispatch === 0) return isDecoded ? "it is decoded, but of no dispatch" : undefined;
  if (!isDecoded) return "it is of a dispatch, but not decoded";
  if (dispatch > LAST_DISPATCH) return `the program has only ${LAST_DISPATCH} dispatches`;
  if (!isText(table.cell("comment", row))) return "it has no source line";
  if (cell("workgroup_id_x") > LAST_WORKGROUP || cell("workgroup_id_y") + cell("workgroup_id_z") > 0) {
    return "the kernel has no such workgroup";
  }
  if (cell("wave_in_group") >= (dispatch === LAST_DISPATCH ? WAVES_IN_LAST : 1)) {
    return "the workgroup has no such wave";
  }
  const branch = branchOf(table, row);
  const line = sourceLine(table, row);
  if (!branch || (line >= branch.first && line <= branch.last)) return undefined;
  return `${branch.instruction} is on line ${line}, not on ${branch.first} to ${branch.last}`;
}

function judgeMasks(table: Table, { report }: RuleContext): void {
  const strays = new Map<string, number[]>();
  for (let row = 0; row < table.length; row++) {
    const lanes = Number(table.cell("dispatch_id", row));
    const branch = branchOf(table, row);
    const mask = lanes > 0 && lanes < LAST_DISPATCH ? (1n << BigInt(lanes)) - 1n : branch?.mask;
    if (mask === undefined || BigInt(table.cell("exec_mask", row)!) === mask) continue;
    const group = branch?.instruction ?? `the first ${LAST_DISPATCH - 1} kernels`;
    if (!strays.get(group)?.push(row)) strays.set(group, [row]);
  }
  for (const [group, rows] of strays) {
    if (rows.length <= STRAY_MASKS) continue;
    const message = `${count(rows.length, "sample")} of ${group} have a wrong mask; ${STRAY_MASKS} may`;
    report({ message, at: { table, row: rows[0]! }, count: rows.length });
  }
}

function judgeCoverage(table: Table, { profile, report }: RuleContext, isComplete: boolean): void {
  const at = { file: table.file.name };
  const demand = (what: string, wanted: number, keyOf: (row: number) => unknown) => {
    const found = countDistinct([table], (_, row) => keyOf(row));
    if (found < wanted) report({ message: `${found} of ${wanted} ${what} were sampled`, at });
  };
  const isCsv = table.file.format === "csv";
  for (const branch of BRANCHES) {
    const lines = isComplete ? branch.last - branch.first + 1 : Number(isCsv);
    const lineOf = (row: number) => (branchOf(table, row) === branch ? sourceLine(table, row) : undefined);
    demand(`lines of ${branch.instruction}`, lines, lineOf);
  }
  if (!isComplete) return;
  demand("dispatches", LAST_DISPATCH, (row) => table.cell("dispatch_id", row) || undefined);
  if (isCsv) return;
  const agents = profile.companion(table, "agent")?.records<"agent">();
  const gpu = agents?.find(({ agent_type }) => agent_type === "GPU");
  if (!gpu) return void report({ message: "the run has no GPU", at });
  demand("waves of the last kernel", WAVES_IN_LAST, (row) =>
    table.cell("dispatch_id", row) === LAST_DISPATCH ? table.cell("wave_in_group", row) : undefined,
  );
  demand("chiplets", Number(gpu.num_xcc), (row) => table.cell("chiplet", row));
  const slots = Number(gpu.simd_per_cu) * Number(gpu.max_waves_per_simd);
  demand("wave slots", slots, (row) => `${table.cell("simd", row)} ${table.cell("wave_slot", row)}`);
}

export const execMask = defineRule({
  id: "compat/exec-mask",
  description: "PC samples have the masks, lines and ids of upstream's exec_mask_manipulation program.",
  needs: ["pc_sample_host_trap", "pc_sample_stochastic"],
  offByDefault: true,
  hint: "It knows only that program, as upstream's suite runs it.",
  options: z.object({
    allSampled: z
      ._default(z.boolean(), false)
      .check(z.describe("Demand a sample of every dispatch, line and wave slot.")),
  }),
  check(context) {
    for (const table of context.tables()) {
      context.scan(table, (row) => faultOf(table, row));
      judgeMasks(table, context);
      judgeCoverage(table, context, context.options.allSampled);
    }
  },
});
