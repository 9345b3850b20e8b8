import { withoutCredentials } from "../../model/credentials.js";
import type { Int } from "../../model/int.js";
import type { TableData } from "../../model/table.js";
import { Environment } from "../environment.js";
import { agentCells } from "../json/agents.js";
import { settingCells } from "../json/small-parts.js";
import { asInt, asText } from "../json/values.js";
import { extdataOf, RowCopier } from "./cells.js";
import type { SqlValue } from "./pages/declaration.js";
import type { SqlRow, Store } from "./store.js";

/** What an agent's columns repeat from the JSON in its `extdata`. */
const AGENT_COLUMNS = {
  absolute_index: "node_id",
  logical_index: "logical_node_id",
  type_index: "logical_node_type_id",
  type: "agent_type",
  name: "name",
  model_name: "model_name",
  vendor_name: "vendor_name",
  product_name: "product_name",
} as const;

/** rocprof-sys calls its categories `host` and `rocm_hip_api`, where rocprofv3 has `HIP_RUNTIME_API`. */
function isFromRocprofv3(store: Store, process: SqlRow | undefined): boolean {
  if (asText(process?.extdata)?.includes('"output_path"')) return true;
  for (const event of store.rows("event", ["category_id"]))
    return /^[A-Z\d_]+$/.test(store.string(event.category_id) ?? "");
  return false;
}

/** The process that a set of tables is about, with its threads and agents. */
export class Owner {
  /** Otherwise rocprof-sys wrote it, whose ids are mere row numbers and whose process times are on other clocks. */
  readonly isRocprofv3: boolean;
  readonly guid: string | undefined;
  readonly pid: Int | undefined;
  private readonly processes: SqlRow[];
  private readonly threads;
  private readonly agents;
  private readonly labels = new Map<SqlValue | undefined, string>();

  constructor(private readonly store: Store) {
    this.processes = [
      ...store.rows("info_process", ["guid", "pid", "init", "fini", "command", "environment", "extdata"]),
    ];
    const [process] = this.processes;
    this.isRocprofv3 = isFromRocprofv3(store, process);
    this.guid = asText(process?.guid);
    this.pid = this.processes.length === 1 ? asInt(process!.pid) : undefined;
    this.threads = store.byId("info_thread", ["tid"]);
    this.agents = store.byId("info_agent", [...Object.keys(AGENT_COLUMNS), "extdata"]);
  }

  thread(id: SqlValue | undefined): Int | undefined {
    return asInt(this.threads.get(id)?.tid);
  }

  /** Only rocprofv3 gives each agent a node id of its own. */
  agentLabel(id: SqlValue | undefined): string | undefined {
    if (id != null && !this.labels.has(id)) {
      this.labels.set(
        id,
        this.isRocprofv3 ? `node ${this.agents.get(id)?.absolute_index ?? id}` : `handle ${id}`,
      );
    }
    return this.labels.get(id);
  }

  /** `process`, `setting`, `agent` and `environment_variable`. */
  tables(): TableData[] {
    const { store, isRocprofv3 } = this;
    const process = new RowCopier(store, "info_process", store.builder("process", "info_process"), {
      pid: "pid",
      guid: "guid",
      ...(isRocprofv3 && { init: "init_time", fini: "fini_time" }),
    });
    const settings = store.builder("setting", "info_process");
    for (const row of this.processes.slice(0, 1)) {
      process.copy(row);
      const command = withoutCredentials((asText(row.command) ?? "").split(" "));
      process.builder.writer("command").set(command || undefined);
      process.builder.endRow(Number(row.id));
      const config = isRocprofv3 ? extdataOf(store, "info_process", row) : {};
      for (const cells of settingCells(config)) settings.addRow(cells, Number(row.id));
    }
    const environment = new Environment(store.addressing("info_process"));
    for (const row of this.processes) {
      environment.addAt(Number(row.id), asText(row.environment));
      environment.addCommand(Number(row.id), asText(row.command) ?? "");
    }
    this.requireRows("info_process", this.processes.length, "process");
    if (isRocprofv3) this.requireRows("info_agent", this.agents.size, "agent");
    return [process.finish(), settings.finish(), this.agentTable(), ...environment.finish()];
  }

  private requireRows(table: "info_process" | "info_agent", rows: number, noun: string): void {
    const { store } = this;
    if (rows === 0 && store.has(table))
      store.reading.problems.add("missing-section", `no ${noun} is listed`, store.place(table));
  }

  private agentTable(): TableData {
    const { store, isRocprofv3 } = this;
    const copier = new RowCopier(store, "info_agent", store.builder("agent", "info_agent"), AGENT_COLUMNS);
    const { builder } = copier;
    for (const row of this.agents.values()) {
      const cells = isRocprofv3 ? agentCells(extdataOf(store, "info_agent", row)) : { handle: asInt(row.id) };
      for (const [name, cell] of Object.entries(cells)) builder.writer(name as keyof typeof cells).set(cell);
      copier.copy(row);
      // Other agents, such as network cards, are numbered apart from these.
      if (!isRocprofv3 || (row.type !== "CPU" && row.type !== "GPU"))
        builder.complete &&= isRocprofv3 && this.isNumberedOnce(row);
      builder.endRow(Number(row.id));
    }
    return copier.finish();
  }

  private isNumberedOnce(agent: SqlRow): boolean {
    return [...this.agents.values()].every(
      (other) => other === agent || other.logical_index !== agent.logical_index,
    );
  }
}
