import { type Domain, TRACED } from "../../model/domains/index.js";
import { prefixBefore } from "../reader.js";

/** What a file's name says that it holds. */
export interface CsvName {
  prefix: string;
  /** Of its records or, for statistics, of the records that they sum up. */
  domain: Domain | undefined;
}

const SUFFIXES: readonly [string, Domain | undefined][] = [
  ...TRACED.flatMap(([domain, { csvName = domain }]): [string, Domain][] => [
    [`${csvName}_trace.csv`, domain],
    [`${csvName}_stats.csv`, domain],
  ]),
  // ROCm 6.2 leaves out the `_api`.
  ["hip_stats.csv", "hip_api"],
  ["hsa_stats.csv", "hsa_api"],
  ["marker_stats.csv", "marker_api"],
  ["domain_stats.csv", "domain_statistic"],
  ["counter_collection.csv", "counter_collection"],
  ["counter_collection_trace.csv", "counter_collection"],
  ["regions_trace.csv", undefined],
  ["pc_sampling_host_trap.csv", "pc_sample_host_trap"],
  ["pc_sampling_stochastic.csv", "pc_sample_stochastic"],
  ["agent_info.csv", "agent"],
];

export function parseCsvName(baseName: string): CsvName | undefined {
  for (const [suffix, domain] of SUFFIXES) {
    const prefix = prefixBefore(baseName, suffix);
    if (prefix !== undefined) return { prefix, domain };
  }
  return undefined;
}
