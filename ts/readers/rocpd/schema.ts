const OWNED = "id guid nid pid extdata";
const TIMED = `${OWNED} tid start end event_id`;

const words = (text: string) => text.split(" ");

/** The tables of schema 3, without `rocpd_` and their suffix, and their columns. */
export const TABLES = {
  metadata: words("id tag value"),
  string: words("id guid string"),
  info_node: words("id guid hash machine_id system_name hostname release version hardware_name domain_name"),
  info_process: words("id guid nid ppid pid init fini start end command environment extdata"),
  info_thread: words(`${OWNED} ppid tid name start end`),
  info_agent: words(
    `${OWNED} type absolute_index logical_index type_index uuid name model_name vendor_name product_name user_name`,
  ),
  info_queue: words(`${OWNED} name`),
  info_stream: words(`${OWNED} name`),
  info_pmc: words(
    `${OWNED} agent_id target_arch event_code instance_id name symbol description long_description component units value_type block expression is_constant is_derived`,
  ),
  info_code_object: words(`${OWNED} agent_id uri load_base load_size load_delta storage_type`),
  info_kernel_symbol: words(
    `${OWNED} code_object_id kernel_name display_name kernel_object kernarg_segment_size kernarg_segment_alignment group_segment_size private_segment_size sgpr_count arch_vgpr_count accum_vgpr_count`,
  ),
  track: words(`${OWNED} tid name_id`),
  event: words("id guid category_id stack_id parent_stack_id correlation_id call_stack line_info extdata"),
  arg: words("id guid event_id position type name value extdata"),
  pmc_event: words("id guid event_id pmc_id value extdata"),
  region: words(`${TIMED} name_id`),
  sample: words("id guid track_id timestamp event_id extdata"),
  kernel_dispatch: words(
    `${TIMED} agent_id kernel_id dispatch_id queue_id stream_id private_segment_size group_segment_size workgroup_size_x workgroup_size_y workgroup_size_z grid_size_x grid_size_y grid_size_z region_name_id`,
  ),
  memory_copy: words(
    `${TIMED} name_id dst_agent_id dst_address src_agent_id src_address size queue_id stream_id region_name_id`,
  ),
  memory_allocate: words(`${TIMED} agent_id type level address size queue_id stream_id`),
};

export type TableName = keyof typeof TABLES;

export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

/** Columns of later schemas that are read. */
export const NEWER_COLUMNS = ["sample_id"];

/** Columns without which a table's records mean nothing. */
export const ESSENTIAL_COLUMNS = words(
  "id start end timestamp string name_id event_id category_id stack_id dispatch_id kernel_id pmc_id value size",
);

/** The table that a column refers to, wherever it stands. */
export const REFERENCES: Readonly<Record<string, TableName>> = {
  nid: "info_node",
  pid: "info_process",
  tid: "info_thread",
  queue_id: "info_queue",
  stream_id: "info_stream",
  agent_id: "info_agent",
  src_agent_id: "info_agent",
  dst_agent_id: "info_agent",
  code_object_id: "info_code_object",
  name_id: "string",
  region_name_id: "string",
  category_id: "string",
  event_id: "event",
  track_id: "track",
  sample_id: "sample",
};
