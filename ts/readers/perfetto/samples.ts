import type { Int } from "../../model/int.js";
import type { TableData } from "../../model/table.js";
import { addMappedText, TableBuilder } from "../../model/table-builder.js";
import { bisect } from "../../support/bisect.js";
import type { TraceEvent } from "./event.js";
import type { Track } from "./state.js";

/** The rows of the first pass over a track, and the one that a repetition of it comes to next. */
interface Series {
  from: number;
  to: number;
  next: number;
  latest: Int;
}

/** The samples of counter tracks. rocprofv3 writes a PMC track again for every dispatch; the repeats are dropped. */
export class TrackSamples {
  private readonly builder = new TableBuilder("track_sample", { by: "offset" });
  private readonly track = this.builder.writer("track");
  private readonly timestamp = this.builder.writer("timestamp");
  private readonly value = this.builder.writer("value");
  private readonly series = new Map<Track | undefined, Series | null>();

  add(event: TraceEvent): void {
    if (this.isRepeat(event)) return;
    this.track.set(event.track?.label);
    this.timestamp.setInt(event.timestamp);
    this.value.setFloat(event.value);
    this.builder.endRow(event.offset);
  }

  finish(): TableData {
    const table = this.builder.finish();
    addMappedText(table, "agent_label", "track", agentOfTrack);
    return table;
  }

  private isRepeat({ track, timestamp, value }: TraceEvent): boolean {
    const { length } = this.builder;
    let series = this.series.get(track);
    if (series === undefined) {
      series = track?.label.includes("] PMC ")
        ? { from: length, to: length, next: length, latest: -1 }
        : null;
      this.series.set(track, series);
    }
    if (series === null) return false;
    if (timestamp > series.latest) {
      if (series.to !== length) return false;
      series.to++;
      series.latest = timestamp;
      return false;
    }
    const row =
      this.timestamp.numberAt(series.next) === timestamp ? series.next : this.firstFrom(timestamp, series);
    series.next = row + 1 < series.to ? row + 1 : series.from;
    return this.timestamp.numberAt(row) === timestamp && this.value.numberAt(row) === value;
  }

  private firstFrom(time: Int, { from, to }: Series): number {
    return bisect(from, to, (row) => this.timestamp.numberAt(row)! < time);
  }
}

/** The agent in `COPY BYTES to GPU [0] (GPU)` or `Agent [2] PMC SQ_WAVES`. ROCm 6 gave the logical id, after `AGENT` or alone. */
function agentOfTrack(name: string): string | undefined {
  const match = /^(?:[A-Z]+ [A-Z]+ (?:to|on) )?((?:\w+ )?\[\d+\]) (?:PMC |\(?[A-Z]{3}\)?$)/.exec(name);
  return match?.[1]?.replace(/^AGENT /, "");
}
