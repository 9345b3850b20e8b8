import type { Cell } from "../../model/column.js";
import type { ColumnName } from "../../model/domains/index.js";
import type { Int } from "../../model/int.js";
import type { Profile } from "../../model/profile.js";
import { rowNumbers, type Table } from "../../model/table.js";
import { bisect } from "../../support/bisect.js";
import { agentColumn } from "./lanes.js";
import { type Times, timesOf } from "./times.js";

const ROLES = {
  deviceWait: /^hip(Device|Ctx)Synchronize$/,
  streamWait: /^hipStreamSynchronize(_spt)?$/,
  deviceChange: /^hip(SetDevice|Ctx(Set|Push|Pop)Current)$/,
  streamCreation: /^hip(Ext)?StreamCreate/,
};

type Role = keyof typeof ROLES;

const roleOf = (name: string) => (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].test(name));

/** Some calls of one thread. */
class Calls {
  readonly rows: number[] = [];
  private starts: number[] | undefined;
  private next = 0;

  constructor(private readonly start: Times["start"]) {}

  /** Work is mostly asked about in order, so the last answer is tried first. */
  firstAfter(time: number): number | undefined {
    const { rows, start, next } = this;
    this.starts ??= rows.sort((a, b) => start(a) - start(b)).map(start);
    const { starts } = this;
    const isStill =
      (next === rows.length || starts[next]! > time) && (next === 0 || starts[next - 1]! <= time);
    if (!isStill) this.next = bisect(0, rows.length, (position) => starts[position]! <= time);
    return this.next < rows.length ? rows[this.next] : undefined;
  }
}

interface ThreadCalls {
  deviceWaits: Calls;
  deviceChanges: Calls;
  /** Under 0 are the waits for the null stream, and those that do not name theirs. */
  streamWaits: Map<Int, Calls>;
}

function valuesIn(tables: readonly Table[], nameOf: (table: Table) => ColumnName): Set<Cell | undefined> {
  return new Set(tables.flatMap((table) => [...(table.column(nameOf(table))?.distinct() ?? [undefined])]));
}

/** Finds the HIP call that is known to have waited for a kernel or copy. Where a trace leaves that open, there is none. */
export class Waits {
  readonly times: Times;
  private readonly threads = new Map<Int | undefined, ThreadCalls>();
  private createdStreams = 0;
  private changesDevice = false;
  private readonly usesOneGpu: boolean;
  private readonly hasOneGpu: boolean;
  private readonly usesOneStream: boolean;

  static areIn(calls: Table): boolean {
    const roles = calls.column("name")?.map(roleOf).distinct();
    return Boolean(roles?.has("deviceWait") || roles?.has("streamWait"));
  }

  constructor(
    private readonly calls: Table,
    profile: Profile,
  ) {
    this.times = timesOf(calls);
    const roles = calls.column("name")!.map(roleOf);
    for (let row = 0; row < calls.length; row++) {
      const role = roles.get(row);
      if (role) this.add(row, role);
    }
    const [kernels, copies] = (["kernel_dispatch", "memory_copy"] as const).map((domain) =>
      [profile.companion(calls, domain) ?? []].flat(),
    ) as [Table[], Table[]];
    const agents = profile.companion(calls, "agent");
    const gpus = rowNumbers(agents).map((row) => agents!.cell("agent_type", row));
    this.hasOneGpu = gpus.filter((type) => type === "GPU").length === 1;
    this.usesOneGpu = valuesIn(kernels, agentColumn).size <= 1;
    const streams = valuesIn([...kernels, ...copies], () => "stream");
    const [stream] = streams;
    this.usesOneStream =
      this.usesOneGpu &&
      streams.size === 1 &&
      this.createdStreams <= (stream ? 1 : 0) &&
      (stream !== undefined || valuesIn(kernels, () => "queue").size <= 1);
  }

  /** The row of the first call that waited for the work which a thread put on a stream at the time `launched`. */
  find(threadId: number, stream: number, launched: number, isCopy: boolean): number | undefined {
    const thread = this.threads.get(threadId);
    if (!thread) return undefined;
    const named = stream ? thread.streamWaits.get(stream)?.firstAfter(launched) : undefined;
    const unnamed = this.usesOneStream ? thread.streamWaits.get(0)?.firstAfter(launched) : undefined;
    return this.earlier(this.earlier(named, unnamed), this.deviceWait(thread, launched, isCopy));
  }

  /** A wait for the device is for the thread's current one. */
  private deviceWait(
    { deviceWaits, deviceChanges }: ThreadCalls,
    launched: number,
    isCopy: boolean,
  ): number | undefined {
    const wait = deviceWaits.firstAfter(launched);
    if (wait === undefined || this.hasOneGpu) return wait;
    // A copy may be between any two GPUs, and some tools leave the changes of device out.
    if (!this.usesOneGpu && (isCopy || !this.changesDevice)) return undefined;
    return this.earlier(wait, deviceChanges.firstAfter(launched)) === wait ? wait : undefined;
  }

  private earlier(a: number | undefined, b: number | undefined): number | undefined {
    return a === undefined || (b !== undefined && this.times.start(b) < this.times.start(a)) ? b : a;
  }

  private add(row: number, role: Role): void {
    if (role === "streamCreation") {
      this.createdStreams++;
      return;
    }
    const fresh = () => new Calls(this.times.start);
    const id = this.calls.cell("thread", row);
    if (!this.threads.has(id))
      this.threads.set(id, { deviceWaits: fresh(), deviceChanges: fresh(), streamWaits: new Map() });
    const { deviceWaits, deviceChanges, streamWaits } = this.threads.get(id)!;
    if (role === "streamWait") {
      const stream = this.calls.cell("stream", row) ?? 0;
      (streamWaits.get(stream) ?? streamWaits.set(stream, fresh()).get(stream)!).rows.push(row);
    } else (role === "deviceWait" ? deviceWaits : deviceChanges).rows.push(row);
    this.changesDevice ||= role === "deviceChange";
  }
}
