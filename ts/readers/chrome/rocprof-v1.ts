import type { Domain } from "../../model/domains/index.js";
import type { Int } from "../../model/int.js";
import type { TableData } from "../../model/table.js";
import type { JsonScanner } from "../json/scanner.js";
import { columnOf } from "../legacy/fields.js";
import type { Reading } from "../reader.js";
import { Destination } from "./destination.js";
import { ChromeTrace } from "./trace.js";

/** An event's `pid` is a section of the trace, which an earlier event names. The other sections are GPUs. */
const SECTIONS = new Map<string, Domain>([
  ["Markers and Ranges", "marker_api"],
  ["COPY", "memory_copy"],
  ["CPU HIP API", "hip_api"],
  ["CPU HSA API", "hsa_api"],
]);

const OF_EVERY_RECORD = ["BeginNs", "EndNs", "DurationNs", "pid", "tid"];
const OF_A_DISPATCH = [
  ...["gpu-id", "queue-id", "queue-index", "grd", "wgr", "lds", "scr", "vgpr", "arch_vgpr", "accum_vgpr"],
  ...["sgpr", "wave_size", "DispatchNs", "CompleteNs"],
];
const BARRIER = "<barrier packet>";

/** The `results.json` of rocprof v1. Its `ts` and `dur` are rounded; the exact times are among the `args`. */
class V1Trace extends ChromeTrace {
  private readonly args = new Map(
    [...OF_EVERY_RECORD, ...OF_A_DISPATCH, "dev-id"].map((key) => [key, this.event.arg(key, "integer")]),
  );
  private readonly begin = this.args.get("BeginNs")!;
  private readonly end = this.args.get("EndNs")!;
  private readonly device = this.args.get("dev-id")!;
  private readonly sectionName = this.event.arg("name", "text");
  private readonly kernelName = this.event.arg("KernelName", "text");
  private readonly sections = new Map<Int | undefined, Destination>();
  private readonly named = new Map(
    [...SECTIONS].map(([name, domain]) => [name, this.destination(domain, OF_EVERY_RECORD)]),
  );
  private readonly dispatches = this.destination("kernel_dispatch", [...OF_EVERY_RECORD, ...OF_A_DISPATCH]);
  /** HIP's own account of the kernels. */
  private readonly operations = this.destination("kernel_dispatch", [
    ...OF_EVERY_RECORD,
    "dev-id",
    "queue-id",
  ]);
  private readonly others = this.destination("other_record", OF_EVERY_RECORD);

  private destination(domain: Domain, keys: readonly string[]): Destination {
    const integers = keys.map((key) => [columnOf(key) ?? "agent", this.args.get(key)!] as const);
    const isCall = domain === "hip_api" || domain === "hsa_api";
    return new Destination(this.table(domain), integers, isCall ? "operation" : "name");
  }

  protected override keepMetadata(scanner: JsonScanner): void {
    const destination = this.named.get(this.sectionName.text(scanner) ?? "");
    if (destination) this.sections.set(this.pid.int(), destination);
  }

  protected keepRecord(scanner: JsonScanner, index: number): void {
    const to = this.sections.get(this.pid.int()) ?? this.destinationOnGpu(scanner);
    if (!this.begin.isPresent || !this.end.isPresent) {
      // The first releases give a range no exact times, and count its `ts` from another zero.
      if (to.builder.domain === "marker_api") this.reading.noteUnchecked("ranges without BeginNs and EndNs");
      else this.noteMissing(this.begin.isPresent ? "args.EndNs" : "args.BeginNs", index);
      return;
    }
    this.name.writeText(to.name, scanner);
    to.endRow(index);
  }

  /** With HSA and HIP both traced, each kernel stands twice: first as the profiler saw it, and then as HIP did. */
  private destinationOnGpu(scanner: JsonScanner): Destination {
    if (this.kernelName.isPresent) return this.dispatches;
    const isKernel = this.device.isPresent && this.name.text(scanner) !== BARRIER;
    return isKernel && this.dispatches.builder.length === 0 ? this.operations : this.others;
  }
}

export async function readV1Trace(reading: Reading): Promise<TableData[][]> {
  return [await new V1Trace(reading).read()];
}
