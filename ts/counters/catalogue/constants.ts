import type { Dialect } from "../expression/syntax.js";

const words = (text: string) => text.trim().split(/\s+/);

/** Each has the value of the agent's field of that name. */
export const AGENT_CONSTANTS = words(`
  cpu_cores_count simd_count mem_banks_count caches_count io_links_count cpu_core_id_base simd_id_base
  max_waves_per_simd lds_size_in_kb gds_size_in_kb num_gws wave_front_size array_count simd_arrays_per_engine
  cu_per_simd_array simd_per_cu max_slots_scratch_cu gfx_target_version vendor_id device_id location_id domain
  drm_render_minor hive_id num_sdma_engines num_sdma_xgmi_engines num_sdma_queues_per_engine num_cp_queues
  max_engine_clk_ccompute`);

/** Topology keys that the SDK accepts as names, but has no value for. */
export const ZERO_CONSTANTS = words(`
  unique_id max_engine_clk_fcompute local_mem_size fw_version capability sdma_fw_version num_xcc heap_type
  size_in_bytes flags width mem_clk_max processor_id_low level size cache_line_size cache_lines_per_tag
  association latency type version_major version_minor node_from node_to weight min_latency max_latency
  min_bandwidth max_bandwidth recommended_transfer_size`);

/** The names that a loader adds to every architecture. */
export const CONSTANTS: Record<Dialect, readonly string[]> = {
  sdk: [...AGENT_CONSTANTS, ...ZERO_CONSTANTS],
  legacy: ["MAX_WAVE_SIZE", "CU_NUM", "XCC_NUM", "SE_NUM", "SIMD_NUM"],
};
