import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateRun } from "../../../fixtures/index.js";
import { replaceText } from "../../../fixtures/tamper/bytes.js";
import { complaints, findingsOf } from "../../../fixtures/verdict.js";
import { jsonText } from "../../../fixtures/writers/json-tables.js";
import { check, inspect } from "../../index.js";
import { PIPES } from "../../model/domains/sampling.js";
import { corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";

const INSTRUCTIONS = ["v_add_u32_e32 v0, v1, v2"];
const COMMENTS = ["/src/a, b.cpp:12"];
const TYPE = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_TYPE_VALU";
const REASON = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_OTHER_WAIT";
const HEADER = "Sample_Timestamp Exec_Mask Dispatch_Id Instruction Instruction_Comment Correlation_Id";

const STOCHASTIC = {
  flags: { has_mem_cnt: 0 },
  wave_issued: 1,
  inst_type: TYPE,
  wave_cnt: 4,
  snapshot: {
    stall_reason: REASON,
    dual_issue_valu: 0,
    ...Object.fromEntries(
      PIPES.flatMap((pipe) => [
        [`arb_state_issue_${pipe}`, Number(pipe === "valu")],
        [`arb_state_stall_${pipe}`, 0],
      ]),
    ),
  },
};

/** A synthetic run with three samples in its JSON and its CSV: two share a time, and the last is not decoded. */
function sampledRun(method: string, indexes = [0, 0, -1]) {
  const run = generateRun(scratchFolder(), { formats: ["json", "csv"], domains: ["kernel_dispatch"] });
  const isStochastic = method === "stochastic";
  const samples = indexes.map((inst_index, at) => ({
    record: {
      hw_id: {
        chiplet: 7,
        wave_id: at,
        simd_id: 3,
        pipe_id: 0,
        cu_or_wgp_id: 1,
        shader_array_id: 0,
        shader_engine_id: 2,
        "workgroup_id ": 0,
      },
      pc: { code_object_id: Number(inst_index >= 0), code_object_offset: 4096 },
      exec_mask: 2n ** 64n - 1n,
      timestamp: 9007199254740993n + BigInt(at >> 1),
      dispatch_id: 1,
      corr_id: { internal: 1, external: 0 },
      wrkgrp_id: { x: at, y: 0, z: 0 },
      wave_in_grp: 0,
      ...(isStochastic && STOCHASTIC),
    },
    inst_index,
  }));
  const arrays = {
    [`pc_sample_${method}`]: samples,
    pc_sample_instructions: INSTRUCTIONS,
    pc_sample_comments: COMMENTS,
  };
  for (const [key, items] of Object.entries(arrays))
    replaceText(run.pathOf("results.json"), `"${key}":[]`, `"${key}":${jsonText(items)}`);
  const header = isStochastic
    ? `${HEADER} Wave_Issued_Instruction Instruction_Type Stall_Reason Wave_Count`
    : HEADER;
  const rows = samples.map(({ record, inst_index }) => {
    const comment =
      COMMENTS[inst_index] ?? "Unrecognized code object id, physical virtual address of PC:4096";
    const more = isStochastic ? `,1,"${TYPE}","${REASON}",4` : "";
    return `${record.timestamp},${record.exec_mask},1,"${INSTRUCTIONS[inst_index] ?? ""}","${comment}",1${more}\n`;
  });
  const csv = run.pathOf(`pc_sampling_${method}.csv`);
  writeFileSync(csv, `"${header.replaceAll(" ", '","')}"\n${rows.join("")}`);
  return { ...run, csv };
}

const statuses = (report) =>
  Object.fromEntries(
    report.runs[0].results.filter(({ rule }) => rule.startsWith("pcs/")).map((r) => [r.rule, r.status]),
  );

test.each([
  ["host_trap", 3],
  ["stochastic", 6],
])("%s samples agree between JSON and CSV, and pass %i rules of their family", async (method, rules) => {
  const { folder } = sampledRun(method);
  const report = await check(folder);
  expect(complaints(report, "error", "warning")).toEqual([]);
  expect(Object.values(statuses(report)).filter((status) => status === "passed")).toHaveLength(rules);
  const { files } = await inspect(folder);
  expect(files.filter(({ records }) => records[`pc_sample_${method}`] === 3)).toHaveLength(2);
  expect(files.flatMap(({ notChecked }) => notChecked)).toEqual([]);
});

test("one bit of a mask that differs is an error in both files", async () => {
  const { folder, csv } = sampledRun("host_trap");
  replaceText(csv, "994,18446744073709551615", "994,18446744073709551614");
  expect(findingsOf(await check(folder), "error")).toMatchObject([
    {
      message: expect.stringContaining(
        "exec_mask is 18446744073709551615 in JSON, 18446744073709551614 in CSV",
      ),
      locations: [{ pointer: expect.stringMatching(/pc_sample_host_trap\/2$/) }, { line: 4 }],
    },
  ]);
});

test("an index past the table of instructions is an error", async () => {
  const { pathOf } = sampledRun("host_trap", [0, 5]);
  expect(complaints(await check(pathOf("results.json")), "error")).toEqual([
    expect.stringMatching(/pcs\/decoded.*5, is outside.*pc_sample_host_trap\/1/),
  ]);
});

corpusTest("the samples of a real GPU in the manual pass, also as gfx9's", async () => {
  const config = { rules: { "pcs/*": { options: { architecture: "gfx942" } } } };
  const checked = (name) =>
    check(corpusPath("rocprofv3", "docs-2025-08", `pc_sampling_${name}.csv`), { config });
  for (const name of ["host_trap", "host_trap_debug", "stochastic_debug"])
    expect(complaints(await checked(name), "error", "warning")).toEqual([]);
  expect(statuses(await checked("stochastic_debug"))).toMatchObject({
    "pcs/wave-count": "passed",
    "pcs/instruction-class": "passed",
  });
});
