import { openColumn } from "../../model/column.js";
import type { ColumnName } from "../../model/domains/index.js";
import type { FileData } from "../../model/profile.js";
import { storedColumn } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";

/** sysinfo.csv describes one GPU and gives it no number, so it stands for each that the run's dispatches name. */
export function numberGpus(files: readonly FileData[]): readonly FileData[] {
  return files.map((file) => {
    const [gpu, ...others] = (file.format === "workload" && file.processes[0]) || [];
    if (gpu?.domain !== "agent") return file;
    const tables = files.flatMap(({ processes }) => processes.flat());
    const ids = new Set(tables.flatMap((table) => [...(storedColumn(table, "agent")?.distinct() ?? [])]));
    if (ids.size === 0) return file;
    const names = Object.keys(gpu.columns) as ColumnName[];
    const cells = Object.fromEntries(names.map((name) => [name, storedColumn(gpu, name)!.get(0)]));
    const line = openColumn(gpu.positions!, gpu.length).get(0) as number;
    const agents = new TableBuilder("agent", gpu.addressing);
    for (const id of ids) agents.addRow({ ...cells, logical_node_id: id }, line);
    return { ...file, processes: [[agents.finish(), ...others]] };
  });
}
