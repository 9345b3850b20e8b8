import type { ColumnName } from "../../model/domains/index.js";
import { findHeader, type Header } from "../csv/header.js";
import { columnOf, keyOf } from "./fields.js";

type CsvContent = "dispatches" | "values" | "trace" | "samples" | "statistics";

export interface LegacyHeader extends Header {
  content: CsvContent;
}

export const STATISTICS_COLUMNS = new Map<string, ColumnName>([
  ["name", "name"],
  ["calls", "calls"],
  ["totaldurationns", "total"],
  ["averagens", "mean"],
  ["percentage", "percentage"],
]);

/** Many of rocprofv3's names are also rocprofv2's. These are not. */
const ROCPROFV3_NAMES = [
  "Agent_Id",
  "Kind",
  "Process_Id",
  "Thread_Id",
  "Counter_Name",
  "MinNs",
  "MaxNs",
  "StdDev",
];
const ROCPROFV3_KEYS = ROCPROFV3_NAMES.map(keyOf);

/** So many of the profiler's names make a header its own, whichever are missing. */
const TELLING_COLUMNS = 9;

/** rocprofiler-compute's long form has rocprofv3's two columns for a counter, but its own for the GPU. */
function isLongForm(names: readonly string[]): boolean {
  const keys = names.map(keyOf);
  return (
    ["gpuid", "countername", "countervalue"].every((key) => keys.includes(key)) && !keys.includes("agentid")
  );
}

function isOfRocprofv3(names: readonly string[]): boolean {
  return !isLongForm(names) && names.some((name) => ROCPROFV3_KEYS.includes(keyOf(name)));
}

function contentOf(names: readonly string[]): CsvContent | undefined {
  const keys = names.map(keyOf);

  const columns = new Set(keys.map(columnOf).filter(Boolean));
  const has = (...wanted: ColumnName[]) => wanted.every((name) => columns.has(name));
  if ([...STATISTICS_COLUMNS.keys()].every((key) => keys.includes(key))) return "statistics";
  if (isLongForm(names)) return "values";
  if (has("dispatch_id", "timestamp", "address")) return "samples";
  if (has("kind", "operation", "start", "correlation_id") || has("kind", "external_id", "timestamp"))
    return "trace";
  // The first three alone are a listing that rocprofiler-compute derives from the profiler's files.
  const isTable = has("dispatch_id", "name", "agent") && (has("grid_size") || has("queue") || has("start"));
  const isOfNoKernels = /^(index|dispatchid),kernelname$/.test(keys.join());
  return isTable || isOfNoKernels || columns.size >= TELLING_COLUMNS ? "dispatches" : undefined;
}

const WRITTEN_BY_ROCPROFV3 = new RegExp(`^[^\\r\\n]*"(${ROCPROFV3_NAMES.join("|")})"`, "i");

export function findLegacyHeader(bytes: Buffer, start: number): LegacyHeader | undefined {
  // Most CSV files are rocprofv3's, and are told without being split.
  const opening = bytes.toString("latin1", start, start + 256);
  if (WRITTEN_BY_ROCPROFV3.test(opening) && !opening.includes('"GPU_ID"')) return undefined;
  const header = findHeader(bytes, start, (names) => Number(isOfRocprofv3(names) || !!contentOf(names)));
  if (!header || isOfRocprofv3(header.names)) return undefined;
  return { ...header, content: contentOf(header.names)! };
}
