import { API_DOMAINS, type Domain } from "../../model/domains/index.js";
import { carriesMessage, domainOfKind } from "../../model/kinds.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { asInt, asText } from "../json/values.js";
import { extdataOf, type Mapping, RowCopier } from "./cells.js";
import type { Owner } from "./owner.js";
import type { SqlValue } from "./pages/declaration.js";
import type { SqlRow, Store } from "./store.js";

/** An event's `stack_id` is the internal correlation id, and its `correlation_id` the external one. */
export const EVENT_IDS: Mapping = { event_stack_id: "correlation_id", event_correlation_id: "external_id" };
export const EVENT_COLUMNS = ["category_id", "stack_id", "parent_stack_id", "correlation_id"];

const CALL: Mapping = { ...EVENT_IDS, event_parent_stack_id: "ancestor_id", start: "start", end: "end" };

/** The categories of rocprof-sys that hold the SDK's calls with the SDK's ids. */
const SYSTEMS_DOMAINS = new Map<string, Domain>([
  ["rocm_hip_api", "hip_api"],
  ["rocm_hsa_api", "hsa_api"],
]);

/** Samples of other kinds may be values of counters, with the times of a GPU's own clock. */
const INSTANT_KINDS = /_API(_EXT)?$|^OMPT|^KFD_/;

type CallTable = "region" | "sample";

/** The calls of one domain: first those that took time, then those that rocpd keeps as samples. */
class Calls {
  readonly builder: TableBuilder;
  readonly copiers: Record<CallTable, RowCopier>;
  readonly tail: { from: number; table: string };
  readonly writers;
  /** By event id; filled only if arguments are wanted. */
  readonly rows = new Map<SqlValue | undefined, number>();

  constructor(domain: Domain, store: Store) {
    this.tail = { from: 0, table: store.label("sample") };
    const addressing = { ...store.addressing("region"), tail: this.tail };
    const builder = new TableBuilder(domain, addressing);
    this.builder = builder;
    this.copiers = {
      region: new RowCopier(store, "region", builder, CALL),
      sample: new RowCopier(store, "sample", builder, CALL),
    };
    this.writers = {
      kind: builder.writer("kind"),
      operation: builder.writer("operation"),
      pid: builder.writer("pid"),
      thread: builder.writer("thread"),
    };
  }
}

class CallReader {
  private readonly byDomain = new Map<Domain, Calls>();
  private readonly byCategory = new Map<SqlValue | undefined, Calls | null>();
  private readonly slices: RowCopier;
  private readonly wantsArguments: boolean;

  constructor(
    private readonly store: Store,
    private readonly owner: Owner,
  ) {
    this.slices = new RowCopier(store, "region", store.builder("slice", "region"), {
      start: "start",
      end: "end",
    });
    this.wantsArguments = store.reading.options.domains.includes("api_argument");
  }

  read(): TableData[] {
    const { store, owner } = this;
    const linked = this.wantsArguments ? ["event_id"] : [];
    const ofEvent = owner.isRocprofv3 ? [...EVENT_COLUMNS, "extdata"] : EVENT_COLUMNS;
    for (const row of store.rows("region", ["tid", "start", "end", "name_id", ...linked], ofEvent)) {
      const calls = this.callsOf(row);
      if (calls) this.keep(calls, "region", row, row.tid, store.string(row.name_id));
      else if (!owner.isRocprofv3) this.keepSlice(row);
    }
    for (const calls of this.byDomain.values()) calls.tail.from = calls.builder.length;
    const tracks = store.byId("track", ["tid"]);
    for (const row of store.rows("sample", ["track_id", "timestamp", ...linked], ofEvent)) {
      const calls = this.callsOf(row);
      row.start = row.end = row.timestamp ?? null;
      // A sample does not say which function was called.
      if (calls) this.keep(calls, "sample", row, tracks.get(row.track_id)?.tid, undefined);
      else this.noteUnknown("samples", row);
    }
    const tables = [...this.byDomain.values()].map(({ builder, copiers }) => {
      builder.complete &&= !store.broken.has("sample");
      return copiers.region.finish();
    });
    return [...tables, this.slices.finish(), ...(this.wantsArguments ? this.readArguments() : [])];
  }

  private callsOf(row: SqlRow): Calls | null {
    let calls = this.byCategory.get(row.event_category_id);
    if (calls !== undefined) return calls;
    const category = this.store.string(row.event_category_id) ?? "";
    const domain = this.owner.isRocprofv3 ? domainOfKind(category) : SYSTEMS_DOMAINS.get(category);
    calls = null;
    const isRegion = "name_id" in row;
    const isCall = domain && API_DOMAINS.includes(domain);
    if (!isCall && this.owner.isRocprofv3) this.noteUnknown(isRegion ? "regions" : "samples", row);
    const isOther = this.owner.isRocprofv3 && (isRegion ? category !== "" : INSTANT_KINDS.test(category));
    if (isCall || isOther) {
      const target = isCall ? domain : "other_record";
      calls = this.byDomain.get(target) ?? new Calls(target, this.store);
      this.byDomain.set(target, calls);
    }
    this.byCategory.set(row.event_category_id, calls);
    return calls;
  }

  private noteUnknown(noun: string, row: SqlRow): void {
    this.store.reading.noteUnchecked(`${noun} of kind ${this.store.string(row.event_category_id) ?? "none"}`);
  }

  private keep(
    calls: Calls,
    table: CallTable,
    row: SqlRow,
    thread: SqlValue | undefined,
    operation: string | undefined,
  ): void {
    const { store, owner } = this;
    const { builder, writers } = calls;
    calls.copiers[table].copy(row);
    if (owner.isRocprofv3) writers.kind.set(store.string(row.event_category_id));
    writers.operation.set(operation);
    writers.pid.set(owner.pid);
    writers.thread.set(owner.thread(thread));
    if (builder.domain === "marker_api") {
      const message = asText(extdataOf(store, table, row, "event_extdata").message);
      // An empty message is not stored.
      builder
        .writer("name")
        .set(message ?? (operation !== undefined && carriesMessage(operation) ? "" : operation));
    }
    if (this.wantsArguments) calls.rows.set(row.event_id, builder.length);
    builder.endRow(Number(row.id));
  }

  private keepSlice(row: SqlRow): void {
    const { store, slices } = this;
    const thread = this.owner.thread(row.tid);
    slices.copy(row);
    slices.builder.writer("category").set(store.string(row.event_category_id));
    slices.builder.writer("name").set(store.string(row.name_id));
    slices.builder.writer("track").set(thread && `thread ${thread}`);
    slices.builder.endRow(Number(row.id));
  }

  private readArguments(): TableData[] {
    const owners = [...this.byDomain].map(([domain, { rows }]) => ({
      rows,
      builder: this.store.builder("api_argument", "arg", domain),
    }));
    let previous: SqlRow | undefined;
    let position = 0;
    for (const row of this.store.rows("arg", ["event_id", "position", "type", "name", "value"])) {
      position = row.event_id === previous?.event_id ? position + 1 : 0;
      previous = row;
      if (this.owner.isRocprofv3 && (row.position ?? position) !== position) {
        const message = `position is ${row.position}, but it is argument ${position} of event ${row.event_id}`;
        this.store.reading.problems.add("broken-reference", message, this.store.place("arg", row));
      }
      const call = owners.find(({ rows }) => rows.has(row.event_id));
      const cells = {
        type: asText(row.type),
        argument: asText(row.name),
        text: asText(row.value) ?? asInt(row.value) ?? "",
      };
      call?.builder.addRow(cells, Number(row.id), call.rows.get(row.event_id));
    }
    return owners.map(({ builder }) => builder.finish());
  }
}

/** API calls and markers by domain and, from rocprof-sys, its other regions as slices. */
export function readCalls(store: Store, owner: Owner): TableData[] {
  return new CallReader(store, owner).read();
}
