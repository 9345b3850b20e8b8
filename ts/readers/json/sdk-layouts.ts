import { TRACED } from "../../model/domains/index.js";
import { ARRAYS, type ArrayLayout, CORRELATION, DISPATCH_INFO, ignored, TIMED } from "./layouts.js";
import type { Layout } from "./shape.js";

/** A layout's keys, known but not kept. */
const keysOf = (layout: Layout) => ignored(...Object.keys(layout));

const timedPayload: Layout = {
  start_timestamp: "start",
  end_timestamp: "end",
  ...ignored("size", "agent_id", "dst_agent_id", "src_agent_id", "bytes", "address", "allocation_size"),
};

const PAYLOADS: Readonly<Record<string, Layout>> = {
  kernel_dispatch: {
    ...timedPayload,
    dispatch_info: { ...keysOf(DISPATCH_INFO), kernel_id: "kernel_id", dispatch_id: "dispatch_id" },
  },
  memory_copy: timedPayload,
  memory_allocation: timedPayload,
  kernel_symbol: {
    ...keysOf(ARRAYS.kernel_symbols!.layout),
    kernel_id: "kernel_id",
    code_object_id: "code_object_id",
    kernel_name: "mangled_name",
  },
};

/** An array of callbacks says in `subject` which domain they are about. */
export type SdkLayout = ArrayLayout & { subject?: string };

function callbacks(subject: string): SdkLayout {
  const layout: Layout = {
    timestamp: "timestamp",
    thread_id: "thread",
    kind: "kind_id",
    operation: "operation_id",
    correlation_id: CORRELATION,
    phase: "phase",
    payload: PAYLOADS[subject] ?? null,
    ...ignored("context_id", "args", "dispatch_id", "size", "num_slots"),
  };
  return { domain: "callback", layout, subject };
}

/** By the array's path below the root key. */
export const SDK_ARRAYS: Readonly<Record<string, SdkLayout>> = {
  ...Object.fromEntries(
    TRACED.flatMap(([domain, { testToolName = `${domain}_traces` }]) => [
      [`buffer_records/${testToolName}`, ARRAYS[`buffer_records/${domain}`]!],
      [`callback_records/${testToolName}`, callbacks(domain)],
    ]),
  ),
  "buffer_records/rocdecode_api_ext_traces": ARRAYS["buffer_records/rocdecode_api"]!,
  "callback_records/kernel_symbols": callbacks("kernel_symbol"),
  "buffer_records/retired_correlation_ids": {
    domain: "retirement",
    layout: {
      size: "record_size",
      kind: null,
      timestamp: "timestamp",
      internal_correlation_id: "correlation_id",
    },
  },
  "buffer_records/counter_collection": {
    domain: "counter_collection",
    layout: { ...TIMED, num_records: null, dispatch_info: DISPATCH_INFO },
    values: { id: "counter_id", counter_value: "value", dispatch_id: null },
  },
  counter_info: ARRAYS.counters!,
};
