import type { Cell } from "../../model/column.js";
import type { TableData } from "../../model/table.js";
import { asText } from "../json/values.js";
import { asUnsigned, extdataOf, type Mapping, RowCopier } from "./cells.js";
import type { Owner } from "./owner.js";
import type { Store } from "./store.js";

const SYMBOL: Mapping = {
  id: "kernel_id",
  code_object_id: "code_object_id",
  kernel_name: "mangled_name",
  display_name: "name",
  group_segment_size: "group_segment_size",
  private_segment_size: "private_segment_size",
  sgpr_count: "sgpr_count",
  arch_vgpr_count: "vgpr_count",
  accum_vgpr_count: "accum_vgpr_count",
};

const COUNTER: Mapping = {
  id: "counter_id",
  name: "name",
  block: "block",
  expression: "expression",
  is_constant: "is_constant",
  is_derived: "is_derived",
};

export function readSymbols(store: Store, owner: Owner): TableData {
  const table = "info_kernel_symbol";
  const copier = new RowCopier(store, table, store.builder("kernel_symbol", table), SYMBOL);
  for (const row of store.rows(table, [...Object.keys(SYMBOL), "extdata"])) {
    const more = owner.isRocprofv3 ? extdataOf(store, table, row) : {};
    copier.copy(row);
    copier.builder.addRow(
      { symbol_name: asText(more.demangled_kernel_name), truncated_name: asText(more.truncated_kernel_name) },
      Number(row.id),
    );
  }
  return copier.finish();
}

export function readCodeObjects(store: Store, owner: Owner): TableData {
  const table = "info_code_object";
  const copier = new RowCopier(store, table, store.builder("code_object", table), {
    id: "code_object_id",
    uri: "uri",
  });
  for (const row of store.rows(table, ["uri", "agent_id"])) {
    copier.copy(row);
    copier.builder.addRow({ agent_label: owner.agentLabel(row.agent_id) }, Number(row.id));
  }
  return copier.finish();
}

/** The table also describes what is no hardware counter, such as KFD events and a GPU's temperature. */
export function readCounters(
  store: Store,
  owner: Owner,
  collected: ReadonlySet<Cell | undefined>,
): TableData {
  const copier = new RowCopier(store, "info_pmc", store.builder("counter", "info_pmc"), COUNTER);
  copier.builder.complete = owner.isRocprofv3;
  for (const row of store.rows("info_pmc", [
    ...Object.keys(COUNTER),
    "agent_id",
    "target_arch",
    "component",
  ])) {
    const isHardware =
      owner.isRocprofv3 && row.target_arch === "GPU" && row.component === "rocm" && row.is_derived != null;
    if (!isHardware && !collected.has(asUnsigned(row.id))) continue;
    copier.copy(row);
    copier.builder.addRow({ agent_label: owner.agentLabel(row.agent_id) }, Number(row.id));
  }
  return copier.finish();
}
