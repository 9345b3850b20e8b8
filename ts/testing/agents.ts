export const CPU = {
  node_id: 0,
  logical_node_id: 0,
  agent_type: "CPU",
  cpu_cores_count: 8,
  simd_count: 0,
  max_waves_per_simd: 0,
};
export const GPU = {
  node_id: 1,
  logical_node_id: 1,
  agent_type: "GPU",
  cpu_cores_count: 0,
  simd_count: 64,
  max_waves_per_simd: 8,
};
