import { CONVERTED } from "../../model/format.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { MAX_PROCESSES } from "../../support/limits.js";
import { withWindow } from "../byte-window.js";
import { Reading } from "../reader.js";
import { BEGIN, COUNTER, END, INSTANT, type TraceEvent } from "./event.js";
import { PacketDecoder, type TraceHandler } from "./packets.js";
import { PastLimit } from "./proto.js";
import { RecordSlices } from "./records.js";
import { TrackSamples } from "./samples.js";
import { OtherSlices } from "./slices.js";
import type { Track } from "./state.js";

/** The tables of one of the traces that were joined into the file. */
class ProcessTrace {
  readonly records: RecordSlices;
  readonly others: OtherSlices;
  readonly samples = new TrackSamples();
  readonly process = new TableBuilder("process", { by: "offset" });
  hasEvents = false;

  constructor(private readonly reading: Reading) {
    this.records = new RecordSlices(reading);
    this.others = new OtherSlices(reading);
  }

  finish(): TableData[] {
    const records = this.records.finish();
    const tables = [...records, ...this.others.finish(records.length > 0), this.samples.finish()];
    // A converted trace describes the converter's process too.
    return this.reading.dialect === CONVERTED ? tables : [...tables, this.process.finish()];
  }
}

class TraceReader implements TraceHandler {
  private readonly finished: TableData[][] = [];
  private current: ProcessTrace;
  /** The first use of each track that had no descriptor by then. */
  private readonly undescribed = new Map<Track, number>();

  constructor(private readonly reading: Reading) {
    this.current = new ProcessTrace(reading);
  }

  event(event: TraceEvent): void {
    const { type, track, offset } = event;
    if ((type === BEGIN || type === INSTANT) && this.current.records.isOfNextProcess(event)) this.config();
    const { current } = this;
    current.hasEvents = true;
    if (event.unresolved)
      this.reading.problems.add("broken-trace", `an event is broken: ${event.unresolved}`, { offset });
    if (track?.isDescribed === false && !this.undescribed.has(track)) this.undescribed.set(track, offset);
    if (type === BEGIN || type === INSTANT) {
      if (this.reading.options.asPerfetto || !current.records.begin(event)) current.others.begin(event);
    } else if (type === END) {
      if (!current.records.end(event)) current.others.end(event);
    } else if (type === COUNTER) {
      if (this.reading.options.asPerfetto) event.value *= Number(track?.unitMultiplier ?? 1);
      current.samples.add(event);
    }
  }

  track({ pid }: Track, offset: number): void {
    const { process } = this.current;
    if (pid !== undefined && process.length === 0) process.addRow({ pid }, offset);
  }

  isRocprofv3(): boolean {
    return !this.current.records.isEmpty;
  }

  config(): void {
    if (!this.current.hasEvents) return;
    if (this.finished.length + 1 === MAX_PROCESSES)
      throw new PastLimit(MAX_PROCESSES, "processes in one file");
    this.finished.push(this.current.finish());
    this.current = new ProcessTrace(this.reading);
  }

  finish(): TableData[][] {
    const { problems } = this.reading;
    for (const [track, offset] of this.undescribed) {
      // The uuid 0 is the trace's own global track.
      if (track.isDescribed || (track.low === 0 && track.high === 0)) continue;
      problems.add("broken-trace", "an event is on a track that the trace never describes", { offset });
    }
    const processes = [...this.finished, this.current.finish()];
    if (problems.kinds["data-loss"] || problems.kinds["broken-trace"]) {
      for (const table of processes.flat()) table.complete = false;
    }
    return processes;
  }
}

function inTurn(...handlers: TraceHandler[]): TraceHandler {
  return {
    event: (event) => handlers.map((handler) => handler.event(event)),
    track: (track, offset) => handlers.map((handler) => handler.track(track, offset)),
    config: () => handlers.map((handler) => handler.config()),
  };
}

export function readTrace(reading: Reading): Promise<TableData[][]> {
  return withWindow(reading, async (window) => {
    const reader = new TraceReader(reading);
    const { input, options } = reading;
    const isBoth = options.domains.includes("shown_trace") && !options.asPerfetto;
    const shown = isBoth ? new TraceReader(new Reading(input, { ...options, asPerfetto: true })) : undefined;
    await new PacketDecoder(shown ? inTurn(reader, shown) : reader, reading).decodeAll(window);
    reading.content = shown?.finish();
    return reader.finish();
  });
}
