import type { ColumnName, Domain } from "../../model/domains/index.js";
import { API_DOMAINS } from "../../model/domains/index.js";

/** The column of each annotation: one name, or one for an integer and one for text. */
export type Annotations = Readonly<Record<string, ColumnName | { int: ColumnName; text: ColumnName }>>;

export const COMMON: Annotations = {
  begin_ns: "annotated_start",
  end_ns: "annotated_end",
  delta_ns: "annotated_duration",
  tid: "thread",
  kind: { int: "kind_id", text: "kind" },
  operation: { int: "operation_id", text: "operation" },
  corr_id: "correlation_id",
  ancestor_id: "ancestor_id",
  stream_ID: "stream",
  stream_id: "stream",
};

/** `rocpd convert` spells a size as `256 (x=16, y=16, z=1)`. That text waits in a spare column until all slices are read. */
export const SPELT_SIZES = { workgroup: "text", grid: "comment" } as const;

/** By the category of a slice, which is its domain. */
export const ANNOTATIONS: Partial<Record<Domain, Annotations>> = {
  ...Object.fromEntries(API_DOMAINS.map((domain) => [domain, COMMON])),
  memory_copy: { ...COMMON, src_agent: "src_agent_label", dst_agent: "dst_agent_label", copy_bytes: "bytes" },
  kernel_dispatch: {
    ...COMMON,
    agent: "agent_label",
    agent_type: "agent_type",
    queue: "queue",
    kernel_id: "kernel_id",
    private_segment_size: "private_segment_size",
    Scratch_Size: "private_segment_size",
    group_segment_size: "group_segment_size",
    LDS_Block_Size: "group_segment_size",
    VGPR_Count: "vgpr_count",
    Accum_VGPR_Count: "accum_vgpr_count",
    SGPR_Count: "sgpr_count",
    workgroup_size: { int: "workgroup_size", text: SPELT_SIZES.workgroup },
    grid_size: { int: "grid_size", text: SPELT_SIZES.grid },
  },
};
