import { readFileSync } from "node:fs";
import { scratchFolder } from "../../testing/environment.js";
import { editedRun } from "../../testing/runs.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { csvShape } from "./csv-shape.js";
import { encoding } from "./encoding.js";
import { hasRecords } from "./has-records.js";
import { kindOperation } from "./kind-operation.js";
import { processThread } from "./process-thread.js";
import { readable } from "./readable.js";
import { recordFields } from "./record-fields.js";
import { sections } from "./sections.js";

const healthy = [{ name: "a healthy run", path: () => editedRun() }];
const json = (edit: (text: string) => string) => () => editedRun({ "results.json": edit });
const inJson = (path: string) => ({ pointer: `/rocprofiler-sdk-tool/0${path}` });

describeRule(readable, {
  valid: healthy,
  invalid: [
    {
      name: "a cut file",
      path: json((text) => text.slice(0, 5000)),
      findings: [{ message: "truncated", at: { offset: 5000 } }],
    },
    {
      name: "an empty file",
      path: () => editedRun({ "kernel_trace.csv": () => "" }),
      findings: [{ message: "the file is empty", at: { offset: 0 } }],
    },
    {
      name: "text after the JSON",
      path: json((text) => `${text}{}`),
      findings: ["expected the end of the file"],
    },
    {
      name: "another root key",
      path: json((text) => text.replace("rocprofiler-sdk-tool", "tool")),
      findings: ["no process under the root key"],
    },
  ],
});

describeRule(hasRecords, {
  valid: healthy,
  invalid: [
    {
      name: "agents alone",
      records: { agent: [{ node_id: 0 }] },
      findings: [{ message: "no trace or counter record", at: { file: "json" } }],
    },
  ],
  notApplicable: [
    {
      name: "the only file is damaged",
      path: () => editedRun({ "results.json": () => "" }, { formats: ["json"] }),
      reason: "is damaged",
    },
    {
      name: "a thread trace",
      records: { saved_file: [{ type: "thread_trace", name: "a.att" }] },
      reason: "thread-trace run",
    },
    {
      name: "a thread trace beside a list of agents",
      path: () =>
        scratchFolder({
          "out_agent_info.csv": readFileSync("fixtures/samples/good/out_agent_info.csv"),
          "out_7_shader_engine_0_1.att": "x",
        }),
      reason: "thread-trace run",
    },
  ],
});

describeRule(encoding, {
  valid: [
    { name: "text beyond ASCII", path: json((text) => text.replace('"hostname":"', '"hostname":"\xc3\xa9')) },
  ],
  invalid: [
    {
      name: "a raw byte",
      path: json((text) => text.replace('{"metadata":{', '{"metadata":{"a":"\xff",')),
      findings: [{ message: "0xFF", at: { offset: 43 } }],
    },
  ],
});

describeRule(sections, {
  valid: healthy,
  invalid: [
    {
      name: "no agents",
      path: json((text) => text.replace('"agents":', '"others":')),
      findings: [{ message: "agents is missing", at: inJson("") }],
    },
    {
      name: "no kernel array",
      path: json((text) => text.replace('"kernel_dispatch":', '"others":')),
      findings: [{ message: "buffer_records.kernel_dispatch is missing", at: inJson("/buffer_records") }],
    },
    {
      name: "process id 0",
      path: json((text) => text.replace(/"pid":\d+/, '"pid":0')),
      findings: [{ message: "pid is 0", at: inJson("/metadata") }],
    },
  ],
});

describeRule(recordFields, {
  valid: [...healthy, { name: "an older era, with fewer fields", path: () => editedRun({}, { era: "6.2" }) }],
  invalid: [
    {
      name: "a missing field",
      path: json((text) => text.replace(/("kernel_dispatch":.*?)"thread_id":\d+,/, "$1")),
      findings: [{ message: "thread_id is missing", at: inJson("/buffer_records/kernel_dispatch/0") }],
    },
    {
      name: "text for a number",
      path: json((text) => text.replace(/"bytes":(\d+)/, '"bytes":"$1"')),
      findings: [
        { message: "bytes is missing or of the wrong type", at: inJson("/buffer_records/memory_copy/0") },
      ],
    },
    {
      name: "size 0",
      records: { hip_api: [{ record_size: 64 }, { record_size: 0 }] },
      findings: [{ message: "size is 0", at: { line: 2 } }],
    },
    {
      name: "a symbol of size 0",
      records: {
        kernel_symbol: [
          { record_size: 0, kernel_id: 0 },
          { record_size: 0, kernel_id: 1 },
        ],
      },
      findings: [{ message: "no placeholder", at: { line: 2 } }],
    },
  ],
});

describeRule(csvShape, {
  valid: healthy,
  invalid: [
    {
      name: "a short row",
      path: () => editedRun({ "kernel_trace.csv": (text) => text.replace(/,\d+\n/, "\n") }),
      findings: [{ message: /21 cells.*22 names/, at: { line: 2 } }],
    },
    {
      name: "an unescaped quote",
      path: () => editedRun({ "hip_api_trace.csv": (text) => text.replace(/(\n"\w+",")/, '$1a",b') }),
      status: "warned",
      findings: [{ message: "unescaped quote", at: { line: 2 } }],
    },
  ],
});

describeRule(kindOperation, {
  valid: healthy,
  invalid: [
    {
      name: "a kind that is not in the table",
      path: json((text) => text.replace(/("hsa_api":.*?"kind":)\d+/, "$1999")),
      findings: [{ message: "kind 999 is not in", at: inJson("/buffer_records/hsa_api/0") }],
    },
    {
      name: "an operation that is not in the table",
      path: json((text) => text.replace(/("hsa_api":.*?"operation":)\d+/, "$19999")),
      findings: ["has no operation 9999"],
    },
    {
      name: "a kind of another domain",
      formats: { csv: { hip_api: [{ kind: "HIP_RUNTIME_API" }, { kind: "HSA_CORE_API" }] } },
      findings: [{ message: "does not belong in hip_api", at: { line: 2 } }],
    },
    {
      name: "an operation of another domain",
      formats: { csv: { memory_copy: [{ kind: "MEMORY_COPY", operation: "hipFree" }] } },
      findings: ["no operation of memory_copy"],
    },
  ],
});

describeRule(processThread, {
  valid: [{ name: "a thread id below the process id", records: { hip_api: [{ pid: 900, thread: 3 }] } }],
  invalid: [
    {
      name: "thread 0",
      records: { hip_api: [{ thread: 1 }, { thread: 0 }] },
      findings: [{ message: "thread id is 0", at: { line: 2 } }],
    },
    {
      name: "the odd process id, though it comes first",
      records: { hip_api: [{ pid: 8 }, { pid: 7 }, { pid: 7 }] },
      findings: [{ message: /is 8, where .* 7/, at: { line: 1 } }],
    },
  ],
});
