import type { Int } from "../../model/int.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn, TableBuilder } from "../../model/table-builder.js";
import type { TraceEvent } from "./event.js";
import type { Track } from "./state.js";

/** The first pass over a track's times, and how far a repetition of it has come. */
interface Series {
  times: Int[];
  values: number[];
  cursor: number;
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
    const labels = storedColumn(table, "track")?.map(agentOfTrack);
    addColumn(table, "agent_label", (row) => labels?.get(row));
    return table;
  }

  private isRepeat({ track, timestamp, value }: TraceEvent): boolean {
    let series = this.series.get(track);
    if (series === undefined) {
      series = track?.label.includes("] PMC ") ? { times: [], values: [], cursor: 0 } : null;
      this.series.set(track, series);
    }
    if (series === null) return false;
    const { times, values } = series;
    if (times.length === 0 || timestamp > times[times.length - 1]!) {
      times.push(timestamp);
      values.push(value);
      return false;
    }
    const index = times[series.cursor] === timestamp ? series.cursor : firstAtOrAfter(times, timestamp);
    series.cursor = (index + 1) % times.length;
    return times[index] === timestamp && values[index] === value;
  }
}

/** The agent in `COPY BYTES to GPU [0] (GPU)` or `Agent [2] PMC SQ_WAVES`. ROCm 6 gave the logical id, after `AGENT` or alone. */
function agentOfTrack(name: string): string | undefined {
  const match = /^(?:[A-Z]+ [A-Z]+ (?:to|on) )?((?:\w+ )?\[\d+\]) (?:PMC |\(?[A-Z]{3}\)?$)/.exec(name);
  return match?.[1]?.replace(/^AGENT /, "");
}

function firstAtOrAfter(times: readonly Int[], time: Int): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (times[middle]! < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
