import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { OTHER_KIND_CSV } from "../../fixtures/other-tools.js";
import { withDatabase } from "../../fixtures/sqlite.js";
import { guidOf } from "../../fixtures/writers/rocpd.js";
import { check } from "../engine/check.js";
import { scratchFolder } from "../testing/environment.js";
import { editedRun, failures, readOne } from "../testing/runs.js";

const rulesOf = async (folder) => (await failures(folder)).map(({ rule }) => rule);

function withCsv(name, text) {
  const { folder } = generateRun(scratchFolder(), { formats: ["csv"], kernels: 2, prefix: "my_app" });
  writeFileSync(join(folder, name), text);
  return folder;
}

test.each([
  ["my_app_ompt_trace.csv", OTHER_KIND_CSV],
  ["my_app_some_newer_api_trace.csv", OTHER_KIND_CSV.replaceAll('"OMPT"', '"ROCSHMEM_API_EXT"')],
])("%s joins its run, and gets the rules on time and ids", async (name, text) => {
  const { ok, runs } = await check(withCsv(name, text));
  // Its times are far from those of the run.
  expect(runs[0].results.filter(({ status }) => status === "warned")).toMatchObject([
    { rule: "time/within-run" },
  ]);
  expect([ok, runs.length, runs[0].files.map((file) => basename(file))]).toEqual([
    true,
    1,
    expect.arrayContaining([name]),
  ]);
  expect(await rulesOf(withCsv(name, text.replace("300,400", "400,300")))).toEqual(["time/ordered"]);
  expect(await rulesOf(withCsv(name, text.replace("900002", "0")))).toEqual(["corr/positive"]);
  expect(await rulesOf(withCsv(name, text.replace("900002", "900001")))).toEqual(["corr/api-unique"]);
  expect(await rulesOf(withCsv(name, text.replace("900002", "1")))).toEqual(["corr/api-unique"]);
  expect(await rulesOf(withCsv(name, text.replace("7,900002", "0,900002")))).toEqual([
    "structure/process-thread",
  ]);
});

test("the driver's events need no id and no thread", async () => {
  const text = OTHER_KIND_CSV.replaceAll('"OMPT"', '"KFD_PAGE_FAULT"').replace(/7,90000\d/g, "0,0");
  expect(await rulesOf(withCsv("my_app_kfd_trace.csv", text))).toEqual([]);
});

test("a call of an unknown kind among the converter's regions", async () => {
  const text = `"Domain","Function","Process_Id","Thread_Id","Correlation_Id","Start_Timestamp","End_Timestamp"
"HIP_RUNTIME_API","hipFree",7,7,1,100,200
"HIPFILE_API_EXT","hipFileRead",7,7,2,400,300
`;
  expect(await failures(scratchFolder({ "out_regions_trace.csv": text }))).toMatchObject([
    { rule: "time/ordered", findings: [{ locations: [{ line: 3 }] }] },
  ]);
});

test.each([
  ["time/ordered", (init) => ({ start_timestamp: init + 9, end_timestamp: init + 8 })],
  [
    "time/ordered",
    (init) => ({ record: { index: 1, data: { start_timestamp: init + 9, end_timestamp: init } } }),
  ],
  ["time/within-process", (init) => ({ kind: 24, timestamp: init - 1e9 })],
])("in JSON, %s judges an array that is not known", async (rule, record) => {
  const edit = (text) => {
    const init = Number(/"init_time":(\d+)/.exec(text)[1]);
    const records = [{ kind: 24, timestamp: init + 5 }, record(init)];
    return text.replace(
      '"buffer_records":{',
      `"buffer_records":{"kfd":${JSON.stringify(records)},"odd":[1,{"a":2}],`,
    );
  };
  expect(
    await failures(editedRun({ "results.json": edit }, { formats: ["json"], kernels: 1 })),
  ).toMatchObject([
    { rule, findings: [{ locations: [{ pointer: "/rocprofiler-sdk-tool/0/buffer_records/kfd/1" }] }] },
  ]);
});

test("in a database", async () => {
  const path = generateRun(scratchFolder(), { formats: ["rocpd"], kernels: 1 }).pathOf("results.db");
  const run = (sql) =>
    withDatabase(path, (opened) =>
      opened.exec(sql.replace(/@(\w+)/g, `rocpd_$1_${guidOf(4100).replaceAll("-", "_")}`)),
    );
  run("UPDATE @string SET string = 'ROCSHMEM_API_EXT' WHERE string = 'HSA_CORE_API'");
  expect(await rulesOf(path)).toEqual([]);
  run(`UPDATE @region SET end = start - 1 WHERE event_id IN
    (SELECT id FROM @event WHERE category_id = (SELECT id FROM @string WHERE string = 'ROCSHMEM_API_EXT'))`);
  expect(await rulesOf(path)).toContain("time/ordered");
});

test("in a Perfetto trace", async () => {
  const path = generateRun(scratchFolder(), { formats: ["perfetto"], kernels: 1 }).pathOf("results.pftrace");
  const before = await readOne("a.pftrace", readFileSync(path));
  const { rows } = await readOne(
    "a.pftrace",
    Buffer.from(readFileSync(path, "latin1").replaceAll("hsa_api", "new_api"), "latin1"),
  );
  const timesAndIds = ({ start, end, correlation_id }) => ({ start, end, correlation_id, kind: "NEW_API" });
  expect(before.rows("hsa_api").length).toBeGreaterThan(0);
  expect(rows("other_record")).toMatchObject(before.rows("hsa_api").map(timesAndIds));
});
