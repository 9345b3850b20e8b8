import type { Domain } from "../../model/domains/index.js";
import { withoutExtension } from "../reader.js";

const STATISTICS = /\.(?:(hip|hsa|copy)_)?stats\.csv$/i;
const TRACE_STEM = /(?<=^|\d_)(?:hip_api|hsa_api|hcc_ops|async_copy|roctx|pcs)_trace(?=_|$)/;

const SUMMED: Readonly<Record<string, Domain>> = { hip: "hip_api", hsa: "hsa_api", copy: "memory_copy" };

/** A run is called after its dispatch file: `a.stats.csv` goes with `a.csv`, and `roctx_trace_7.csv` with `results_7.csv`. */
export function runPrefix(baseName: string): string {
  return withoutExtension(baseName.replace(STATISTICS, ".csv")).replace(TRACE_STEM, "results");
}

/** The domain that a file of v1's statistics sums up, if its name says so. */
export function summedDomain(name: string): Domain | undefined {
  const match = STATISTICS.exec(name.replace(/\.gz$/i, ""));
  return match ? (SUMMED[match[1]?.toLowerCase() ?? ""] ?? "kernel_dispatch") : undefined;
}
