import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ContenderName } from "./contenders.js";
import { corpusFile, growCsv, growDatabase, growTrace, kernelCsvOf, unpacked } from "./grow.js";
import type { Input } from "./inputs.js";

export interface OneFormatInput extends Input {
  /** The quickest usual way to load it in Python. */
  peer: ContenderName;
  /** The most time that a check may take, against the peer's. */
  target: number;
}

const tracelens = () => unpacked(corpusFile("rocprofv3/tracelens-json/908_results.json.gz"));

/** `run` is the path of a run in the corpus, up to the end of its prefix. */
function grownCsv(description: string, run: string, kind: string, bytes: number): OneFormatInput {
  const read = (name: string) => readFileSync(corpusFile(`rocprofv3/${run}_${name}.csv`), "utf8");
  return {
    description,
    peer: "polars",
    target: 1,
    write(folder) {
      writeFileSync(join(folder, "out_agent_info.csv"), read("agent_info"));
      growCsv(read(kind), join(folder, `out_${kind}.csv`), bytes);
    },
  };
}

export const ONE_FORMAT_INPUTS: Record<string, OneFormatInput> = {
  database: {
    description: "rocpd, mostly HIP and HSA calls with arguments",
    peer: "sqlite3",
    target: 0.5,
    write: (folder) =>
      growDatabase(corpusFile("writer/transpose/out_results.db"), join(folder, "out_results.db"), 93e6),
  },
  kernels: grownCsv(
    "kernel CSV, short names",
    "ullm-marker-partial/aq4-p3-diagnostic",
    "kernel_trace",
    196e6,
  ),
  "kernels-cpp": {
    description: "kernel CSV, long C++ names",
    peer: "polars",
    target: 1,
    write: (folder) => growCsv(kernelCsvOf(tracelens()), join(folder, "out_kernel_trace.csv"), 196e6),
  },
  counters: grownCsv("counter CSV, short names", "hipkittens-pmc/bank_test", "counter_collection", 119e6),
  "counters-cpp": grownCsv(
    "counter CSV, long C++ names",
    "ullm-pmc/component-m8",
    "counter_collection",
    119e6,
  ),
  "real-json": {
    description: "JSON of a real run, as published",
    peer: "orjson",
    target: 1,
    write: (folder) => writeFileSync(join(folder, "908_results.json"), tracelens()),
  },
  pytorch: {
    description: "PyTorch trace",
    peer: "orjson",
    target: 1,
    write: (folder) =>
      growTrace(
        unpacked(corpusFile("pytorch/vllm-graph/graph_execution.json.gz")),
        join(folder, "out.pt.trace.json"),
        200e6,
      ),
  },
};
