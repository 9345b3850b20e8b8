import type { Int } from "../../model/int.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { quote } from "../../model/wording.js";
import type { Reading } from "../reader.js";
import { INSTANT, type TraceEvent } from "./event.js";
import type { Track } from "./state.js";

interface OpenSlice {
  category: string | undefined;
  name: string | undefined;
  start: Int;
  offset: number;
}

/** The slices that are none of rocprofv3's records. */
export class OtherSlices {
  private readonly builder = new TableBuilder("slice", { by: "offset" });
  private readonly stacks = new Map<Track | undefined, OpenSlice[]>();

  constructor(private readonly reading: Reading) {}

  begin(event: TraceEvent): void {
    const { track, category, name, timestamp, offset } = event;
    if (!this.stacks.has(track)) this.stacks.set(track, []);
    this.stacks.get(track)!.push({ category, name, start: timestamp, offset });
    if (event.type === INSTANT) this.end(event);
  }

  end({ track, timestamp, offset }: TraceEvent): void {
    const stack = this.stacks.get(track);
    const slice = stack?.pop();
    if (!slice) {
      this.reading.problems.add("broken-trace", "a slice ends that never began", { offset });
      return;
    }
    const { category, name, start } = slice;
    this.builder.addRow(
      { category, name, track: track?.label, start, end: timestamp, depth: stack!.length },
      slice.offset,
    );
  }

  finish(): TableData[] {
    for (const { name, offset } of [...this.stacks.values()].flat()) {
      this.reading.problems.add("broken-trace", `the slice ${quote(name ?? "")} begins and never ends`, {
        offset,
      });
    }
    return [this.builder.finish()];
  }
}
