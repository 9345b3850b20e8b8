import type { ColumnName, Domain } from "../../model/domains/index.js";
import { WHOLE_MICROSECONDS } from "../../model/format.js";
import { type Int, multiply } from "../../model/int.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn, addMappedText, type ColumnWriter, TableBuilder } from "../../model/table-builder.js";
import { TextPool } from "../../model/text-pool.js";
import type { JsonObject, JsonScanner, JsonValue } from "../json/scanner.js";
import type { JsonStream } from "../json/stream.js";
import { asArray, asObject } from "../json/values.js";
import { findTable } from "../lookups.js";
import type { Reading } from "../reader.js";
import { agentTable } from "./devices.js";
import type { Field } from "./fields.js";
import { ChromeTrace } from "./trace.js";
import { describeOtherVendor, otherVendorIn } from "./vendors.js";

/** By category in lower case. The short ones are those of PyTorch 1. */
const DOMAIN_OF = new Map<string, Domain | null>([
  ["kernel", "kernel_dispatch"],
  ["cuda_runtime", "hip_api"],
  ["cuda_driver", "hip_api"],
  ["runtime", "hip_api"],
  ["gpu_memcpy", "memory_copy"],
  ["gpu_memset", "memory_copy"],
  ["memcpy", "memory_copy"],
  ["memset", "memory_copy"],
  ["user_annotation", "marker_api"],
  ["cpu_op", "marker_api"],
  ["python_function", "marker_api"],
  ["operator", "marker_api"],
  // The span of the whole trace.
  ["trace", null],
]);

const SETTINGS = /^(schemaVersion|baseTimeNanoseconds|displayTimeUnit|traceName|trace_id|[\w-]+_version)$/;
const AXES = ["x", "y", "z"] as const;
const SIDES: Record<string, string> = { H: "HOST", D: "DEVICE" };

/** These take the size of the grid in work-items, and Kineto passes it on. All others take it in workgroups. */
const TAKES_WORK_ITEMS = /^hip(Ext|Hcc)ModuleLaunchKernel$/;

/** Such as `Memcpy HtoD (Host -> Device)`. */
function copyOperation(name: string): string {
  const [, from = "", to = ""] = /\b([HD])to([HD])\b/.exec(name) ?? [];
  if (from) return `MEMORY_COPY_${SIDES[from]}_TO_${SIDES[to]}`;
  return /^memset/i.test(name) ? "MEMORY_SET" : "MEMORY_COPY_NONE";
}

/** A table, and which field of an event goes to which of its columns. */
class Destination {
  readonly kind: ColumnWriter;
  readonly name: ColumnWriter;
  readonly start: ColumnWriter;
  readonly end: ColumnWriter;
  readonly integers: { field: Field; writer: ColumnWriter }[];

  constructor(
    readonly builder: TableBuilder,
    integers: [ColumnName, Field][],
  ) {
    this.kind = builder.writer("kind");
    this.name = builder.writer("name");
    this.start = builder.writer("start");
    this.end = builder.writer("end");
    this.integers = integers.map(([column, field]) => ({ field, writer: builder.writer(column) }));
  }
}

/** The trace of Kineto, which is PyTorch's profiler. Its times stay counted from `baseTimeNanoseconds`. */
class PytorchTrace extends ChromeTrace {
  readonly settings: Record<string, JsonValue> = {};
  devices: JsonObject[] = [];
  private readonly category = this.event.field("cat", "text");
  private readonly correlation = this.event.arg("correlation", "integer");
  private readonly grid = this.event.arg("grid", "sizes");
  private readonly block = this.event.arg("block", "sizes");
  private readonly categories = new TextPool();
  /** By the code of a category. */
  private readonly routes: ({ to: Destination; kind: number } | null)[] = [];
  private readonly destinations = new Map<Domain, Destination>();
  private readonly kernels: Destination;
  private readonly launchWriters: ColumnWriter[];

  constructor(reading: Reading) {
    super(reading);
    const { event, pid, tid, correlation } = this;
    const stream = event.arg("stream", "integer");
    const onThread: [ColumnName, Field][] = [
      ["pid", pid],
      ["thread", tid],
    ];
    // A later field of one column overrides an earlier one.
    const onStream: [ColumnName, Field][] = [
      ["correlation_id", correlation],
      ["stream", tid],
      ["stream", stream],
    ];
    const declare = (domain: Domain, integers: [ColumnName, Field][]) => {
      const destination = new Destination(this.table(domain), integers);
      this.destinations.set(domain, destination);
      return destination;
    };
    this.kernels = declare("kernel_dispatch", [
      ...onStream,
      ["agent", pid],
      ["agent", event.arg("device", "integer")],
      ["queue", tid],
      ["queue", stream],
      ["queue", event.arg("hsa_queue", "integer")],
    ]);
    declare("hip_api", [...onThread, ["correlation_id", correlation]]);
    declare("memory_copy", [...onStream, ["bytes", event.arg("bytes", "integer")]]);
    declare("marker_api", onThread);
    declare("other_record", []);
    this.launchWriters = AXES.flatMap((axis) => [
      this.kernels.builder.writer(`grid_${axis}`),
      this.kernels.builder.writer(`workgroup_${axis}`),
    ]);
  }

  protected override async readKey(json: JsonStream, key: string): Promise<boolean> {
    if (key === "deviceProperties") this.devices = asArray(await json.value()).map(asObject);
    else if (SETTINGS.test(key)) this.settings[key] = await json.value();
    else return false;
    return true;
  }

  protected keepRecord(scanner: JsonScanner, index: number): void {
    if (!this.category.isPresent) {
      this.noteMissing("cat", index);
      return;
    }
    const code = this.category.codeIn(this.categories, scanner);
    if (code === this.routes.length) this.routes.push(this.routeOf(this.categories.values[code]!));
    const route = this.routes[code];
    if (!route) return;
    const { to } = route;
    to.kind.setSmall(route.kind);
    this.name.writeText(to.name, scanner);
    this.start.writeInt(to.start);
    this.start.writeSum(this.duration, to.end);
    for (const { field, writer } of to.integers) field.writeInt(writer);
    if (to === this.kernels) this.keepLaunch(index);
    to.builder.endRow(index);
  }

  private routeOf(category: string): { to: Destination; kind: number } | null {
    const domain = DOMAIN_OF.get(category.toLowerCase());
    if (domain === null) return null;
    const to = this.destinations.get(domain ?? "other_record")!;
    return { to, kind: to.kind.pool.codeOf(category) };
  }

  private keepLaunch(index: number): void {
    const { grid, block, launchWriters } = this;
    if (!this.correlation.isPresent) this.noteMissing("args.correlation", index);
    // The kernels of a graph have neither.
    if (!grid.isPresent || !block.isPresent) return;
    for (let axis = 0; axis < 3; axis++) {
      launchWriters[axis * 2]!.setSmall(grid.sizes[axis]!);
      launchWriters[axis * 2 + 1]!.setSmall(block.sizes[axis]!);
    }
  }
}

function countGridInWorkItems(kernels: TableData, calls: TableData | undefined): void {
  const counted = new Set<Int | undefined>();
  const takesWorkItems = calls && storedColumn(calls, "name")?.map((name) => TAKES_WORK_ITEMS.test(name));
  const callIds = calls && storedColumn(calls, "correlation_id");
  for (let row = 0; callIds && row < callIds.length; row++)
    if (takesWorkItems?.get(row)) counted.add(callIds.get(row));
  const ids = storedColumn(kernels, "correlation_id");
  for (const axis of AXES) {
    const [grid, workgroup] = [
      storedColumn(kernels, `grid_${axis}`),
      storedColumn(kernels, `workgroup_${axis}`),
    ];
    if (!grid || !workgroup) return;
    addColumn(kernels, `grid_${axis}`, (row) => {
      const size = grid.get(row);
      return size === undefined || counted.has(ids?.get(row)) ? size : multiply(size, workgroup.get(row)!);
    });
  }
}

/** Each process counts its own ids and streams, and a kernel does not say whose it is. */
function forgetIdsIfMerged(tables: readonly TableData[], calls: TableData, reading: Reading): void {
  const pids = storedColumn(calls, "pid")?.bounds();
  if (pids?.min === pids?.max) return;
  reading.noteUnchecked("correlation ids and queues, as the trace is merged from several processes");
  for (const { columns } of tables) {
    delete columns.correlation_id;
    delete columns.queue;
  }
}

/** Old traces do not name their tracer, but their calls are those of CUDA. */
function vendorOf({ settings, devices }: PytorchTrace, calls: TableData | undefined): string | undefined {
  const names = [...((calls && storedColumn(calls, "name")?.distinct()) ?? [])];
  if (names.some((name) => name.startsWith("hip"))) return undefined;
  if (names.some((name) => name.startsWith("cuda"))) return "NVIDIA";
  return otherVendorIn(
    JSON.stringify([Object.keys(settings), devices.map(({ name }) => ({ name: `${name}` }))]),
  );
}

function hasWholeMicroseconds(tables: readonly TableData[]): boolean {
  return tables.every((table) => {
    const ends = storedColumn(table, "end");
    for (let row = 0; ends && row < table.length; row++) if (BigInt(ends.get(row)!) % 1000n) return false;
    return true;
  });
}

function settingTable(settings: Record<string, JsonValue>): TableData {
  const builder = new TableBuilder("setting", { by: "file" });
  for (const [name, value] of Object.entries(settings))
    if (typeof value !== "object") builder.addRow({ name, text: String(value) }, 0);
  return builder.finish();
}

export async function readPytorch(reading: Reading): Promise<TableData[][]> {
  const trace = new PytorchTrace(reading);
  const tables = await trace.read();
  const [kernels, calls, copies] = (["kernel_dispatch", "hip_api", "memory_copy"] as const).map((domain) =>
    findTable(tables, domain),
  );
  const vendor = vendorOf(trace, calls);
  if (vendor) {
    reading.problems.add("foreign", `${reading.input.name} was not read: ${describeOtherVendor(vendor)}`, {});
    return [];
  }
  if (hasWholeMicroseconds(tables)) reading.dialect = WHOLE_MICROSECONDS;
  if (kernels) countGridInWorkItems(kernels, calls);
  if (calls) {
    addMappedText(calls, "operation", "name", (name) => name);
    forgetIdsIfMerged(tables, calls, reading);
  }
  if (copies) {
    // A copy goes by its direction, as in the other formats.
    addMappedText(copies, "operation", "name", copyOperation);
    delete copies.columns.name;
  }
  const agents = kernels && storedColumn(kernels, "agent");
  if (agents) {
    const labels = new Map([...agents.distinct()].map((id) => [id, String(id)]));
    addColumn(kernels, "agent_label", (row) => labels.get(agents.get(row)!));
    delete kernels.columns.agent;
  }
  if (trace.devices.length > 0) tables.push(agentTable(trace.devices, [...(agents?.distinct() ?? [])]));
  return [[...tables, settingTable(trace.settings)]];
}
