import type { ColumnWriter } from "../../model/column-writer.js";
import type { Domain } from "../../model/domains/index.js";
import { AXES } from "../../model/domains/index.js";
import { TextPool } from "../../model/text-pool.js";
import type { JsonObject, JsonScanner, JsonValue } from "../json/scanner.js";
import type { JsonStream } from "../json/stream.js";
import { asArray, asObject } from "../json/values.js";
import type { Reading } from "../reader.js";
import { Destination, type Integers } from "./destination.js";
import { ChromeTrace } from "./trace.js";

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

/** Where the events of one category go. */
interface Route {
  to: Destination;
  kind: ColumnWriter;
  kindCode: number;
  start: ColumnWriter;
  end: ColumnWriter;
}

/** The trace of Kineto, which is PyTorch's profiler. Its times stay counted from `baseTimeNanoseconds`. */
export class PytorchTrace extends ChromeTrace {
  readonly settings: Record<string, JsonValue> = {};
  devices: JsonObject[] = [];
  private readonly category = this.event.field("cat", "text");
  private readonly correlation = this.event.arg("correlation", "integer");
  private readonly grid = this.event.arg("grid", "sizes");
  private readonly block = this.event.arg("block", "sizes");
  private readonly categories = new TextPool();
  /** By the code of a category. */
  private readonly routes: (Route | null)[] = [];
  private readonly destinations = new Map<Domain, Destination>();
  private readonly kernels: Destination;
  private readonly launchWriters: ColumnWriter[];

  constructor(reading: Reading) {
    super(reading);
    const { event, pid, tid, correlation } = this;
    const stream = event.arg("stream", "integer");
    const onThread: Integers = [
      ["pid", pid],
      ["thread", tid],
    ];
    const onStream: Integers = [
      ["correlation_id", correlation],
      ["stream", tid],
      ["stream", stream],
    ];
    const declare = (domain: Domain, integers: Integers) => {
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
    route.kind.setSmall(route.kindCode);
    this.name.writeText(to.name, scanner);
    this.start.writeInt(route.start);
    this.start.writeSum(this.duration, route.end);
    if (to === this.kernels) this.keepLaunch(index);
    to.endRow(index);
  }

  private routeOf(category: string): Route | null {
    const domain = DOMAIN_OF.get(category.toLowerCase());
    if (domain === null) return null;
    const to = this.destinations.get(domain ?? "other_record")!;
    const { builder } = to;
    const kind = builder.writer("kind");
    return {
      to,
      kind,
      kindCode: kind.pool.codeOf(category),
      start: builder.writer("start"),
      end: builder.writer("end"),
    };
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
