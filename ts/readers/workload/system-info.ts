import type { ColumnName } from "../../model/domains/index.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { withWindow } from "../byte-window.js";
import { findHeader } from "../csv/header.js";
import { splitRow } from "../csv/split.js";
import { Environment } from "../environment.js";
import { DamagedFile, type Reading } from "../reader.js";
import { textStart } from "../text-bytes.js";

/** Each property of the GPU under its name in sysinfo.csv, and then under that of Omniperf 1. */
const NUMBERS: { [C in ColumnName]?: readonly string[] } = {
  cu_count: ["cu_per_gpu", "numcu"],
  simd_per_cu: ["simd_per_cu", "numsimd"],
  num_shader_banks: ["se_per_gpu", "numse"],
  wave_front_size: ["wave_size", "wavesize"],
  workgroup_max_size: ["workgroup_max_size", "maxworkgroupsize"],
  max_waves_per_cu: ["max_waves_per_cu", "maxwavespercu"],
  max_engine_clk_fcompute: ["max_sclk", "sclk"],
  num_xcc: ["num_xcd"],
};
const ARCHITECTURE = ["gpu_arch", "gpu_soc"];

/** The one GPU that a workload describes, as an agent without a number. */
export function readSystemInfo(reading: Reading): Promise<TableData[][]> {
  return withWindow(reading, async (window) => {
    const bytes = window.bytes.subarray(0, window.end);
    const header = findHeader(bytes, textStart(window), (names) =>
      Number(ARCHITECTURE.some((name) => names.includes(name))),
    );
    if (!header) {
      const message = `${reading.input.name} was not read: no column names the GPU's architecture`;
      reading.problems.add("foreign", message, { line: 1 });
      return [];
    }
    const { names, separator, line } = header;
    const cells = splitRow(bytes.toString("utf8", header.end).trim(), separator);
    if (!cells || cells.length < names.length)
      throw new DamagedFile("truncated: the row has fewer cells than the header has names", {
        line: line + 1,
      });
    const cell = (spellings: readonly string[]) =>
      cells[names.findIndex((name) => spellings.includes(name.toLowerCase()))] || undefined;
    const amount = (name: ColumnName) => {
      const value = Number(cell(NUMBERS[name]!));
      // The tool writes 0, nothing or "N/A" for what it could not find out.
      return Number.isSafeInteger(value) && value > 0 ? value : undefined;
    };
    const [units, simds] = [amount("cu_count"), amount("simd_per_cu")];
    const agents = new TableBuilder("agent", { by: "line" });
    const numbers = Object.keys(NUMBERS).map((name) => [name, amount(name as ColumnName)]);
    const texts = { agent_type: "GPU", name: cell(ARCHITECTURE), product_name: cell(["gpu_model"]) };
    agents.addRow(
      { ...texts, ...Object.fromEntries(numbers), simd_count: units && simds && units * simds },
      line + 1,
    );
    const environment = new Environment({ by: "line" });
    environment.addCommand(line + 1, cell(["command"]) ?? "");
    return [[agents.finish(), ...environment.finish()]];
  });
}
