import type { ColumnName } from "../../model/domains/index.js";
import { type Int, toInt } from "../../model/int.js";
import { parseInteger } from "../csv/cells.js";

/** Every spelling of a column that a writer has used, as `keyOf` gives it. */
const SPELLINGS: { [C in ColumnName]?: string } = {
  dispatch_id: "index dispatch dispatchid record recordid",
  name: "kernelname message roctxmessage",
  agent: "gpuid",
  queue: "queueid",
  queue_index: "queueindex",
  pid: "pid processid",
  thread: "tid threadid",
  grid_size: "grd gridsize",
  workgroup_size: "wgr workgroupsize",
  lds_block_size: "lds ldsperworkgroup",
  private_segment_size: "scr scratchsize scratchperworkitem",
  vgpr_count: "vgpr archvgpr",
  accum_vgpr_count: "accumvgpr accumulativevgpr",
  sgpr_count: "sgpr",
  wave_size: "wavesize",
  dispatch_time: "dispatchns",
  start: "beginns begin starttime begintimestamp starttimestamp",
  end: "endns end endtime endtimestamp stoptimestamp",
  complete_time: "completens",
  duration: "durationns",
  correlation_id: "correlationid",
  kernel_id: "kernelid",
  xcc: "xccindex",
  kind: "domain",
  operation: "function operation operationname",
  external_id: "roctxid",
  timestamp: "timestamp",
  address: "pcsample",
  shader_engine: "se shaderengines",
};

/** Handles that mean nothing outside the process, a field that was never filled in, and a host's name. */
const NOT_KEPT = ["sig", "obj", "fbar", "node"];

const COLUMNS = new Map<string, ColumnName | null>([
  ...Object.entries(SPELLINGS).flatMap(([column, keys]) =>
    keys.split(" ").map((key) => [key, column as ColumnName] as const),
  ),
  ...NOT_KEPT.map((key) => [key, null] as const),
]);

/** `gpu-id`, `gpu_id` and `GPU_ID` are one key. */
export function keyOf(written: string): string {
  return written.toLowerCase().replace(/[\s_-]/g, "");
}

/** Null for a field that is known but not kept. Undefined for any other name, such as a counter's. */
export function columnOf(written: string): ColumnName | null | undefined {
  return COLUMNS.get(keyOf(written));
}

/** After its first PC sample, rocprofv2 leaves the stream printing in hexadecimal. */
export function parseField(text: string): Int | undefined {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  return /^0x[\da-f]{1,16}$/i.test(text) ? toInt(BigInt(text)) : parseInteger(text);
}
