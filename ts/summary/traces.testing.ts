import { scratchFolder } from "../testing/environment.js";

/** Synthetic launches of one kernel. `ns` is a duration, or gives that of each launch. */
export interface Launch {
  name: string;
  calls?: number;
  ns: number | ((index: number) => number);
  grid?: number;
  vgprs?: number;
  scratch?: number;
  counters?: Record<string, number>;
}

const AGENTS = (gpu: string, architecture: string) =>
  `Node_Id,Logical_Node_Id,Agent_Type,Cpu_Cores_Count,Simd_Count,Wave_Front_Size,Cu_Count,Name,Vendor_Name,Product_Name
0,0,CPU,8,0,0,8,cpu,CPU,cpu
1,1,GPU,0,416,64,104,${architecture},AMD,${gpu}
`;
const TRACE =
  "Kind,Agent_Id,Queue_Id,Stream_Id,Thread_Id,Dispatch_Id,Kernel_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp,LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,SGPR_Count,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z";
const COUNTERS =
  "Correlation_Id,Dispatch_Id,Agent_Id,Queue_Id,Process_Id,Thread_Id,Grid_Size,Kernel_Id,Kernel_Name,Workgroup_Size,LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,SGPR_Count,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp";

export const GAP = 1000;
const HOUR = 3600e9;

/** The CSV files of a synthetic run that starts at `hour`: a kernel trace or, if it has counters, only those. */
export function filesOf(
  launches: Launch[],
  { prefix = "out", hour = 1, gpu = "MI250X", architecture = "gfx90a" } = {},
) {
  const names = [...new Set(launches.map(({ name }) => name))];
  const hasCounters = launches.some(({ counters }) => counters);
  const rows = [hasCounters ? COUNTERS : TRACE];
  let [id, start] = [0, hour * HOUR];
  for (const { name, calls = 100, ns, grid = 4096, vgprs = 16, scratch = 0, counters } of launches) {
    const kernel = `${names.indexOf(name) + 1},"${name.replaceAll('"', '""')}"`;
    const resources = `0,${scratch},${vgprs},0,32`;
    for (let index = 0; index < calls; index++) {
      const end = start + Math.round(typeof ns === "number" ? ns : ns(index));
      id++;
      if (!hasCounters)
        rows.push(
          `KERNEL_DISPATCH,Agent 1,1,1,7,${id},${kernel},${id},${start},${end},${resources},256,1,1,${grid},1,1`,
        );
      for (const [counter, value] of Object.entries(counters ?? {}))
        rows.push(
          `${id},${id},Agent 1,1,7,7,${grid},${kernel},256,${resources},${counter},${value},${start},${end}`,
        );
      start = end + GAP;
    }
  }
  return {
    [`${prefix}_agent_info.csv`]: AGENTS(gpu, architecture),
    [`${prefix}_${hasCounters ? "counter_collection" : "kernel_trace"}.csv`]: `${rows.join("\n")}\n`,
  };
}

export function runOf(launches: Launch[], options: Parameters<typeof filesOf>[1] = {}): string {
  return scratchFolder(filesOf(launches, options));
}

/** A folder of repeats, an hour apart. */
export function repeatsOf(repeats: Launch[][]): string {
  const files = repeats.map((launches, index) =>
    filesOf(launches, { prefix: `run${index}/out`, hour: index + 1 }),
  );
  return scratchFolder(Object.assign({}, ...files));
}

export const MS = 1e6;
