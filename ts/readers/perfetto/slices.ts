import { type Column, openColumn } from "../../model/column.js";
import type { Int } from "../../model/int.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn, TableBuilder } from "../../model/table-builder.js";
import { quote } from "../../support/wording.js";
import type { Reading } from "../reader.js";
import { INSTANT, type TraceEvent } from "./event.js";
import { Flows } from "./flows.js";
import { SliceArguments } from "./slice-arguments.js";
import type { Track } from "./state.js";
import { TrackEdges } from "./track-edges.js";

/** In place of the index of a slice's end. */
const NEVER = -1;
const AT_ONCE = -2;

function offsetsOf({ positions, length }: TableData): Column<number> {
  return (positions && openColumn(positions, length)) as Column<number>;
}

/**
 * The slices that are none of rocprofv3's records. They are paired as Perfetto pairs them: on each track, in the
 * order of time. That is not the file's, as rocprof-sys writes calls when they return and samples when it exits.
 */
export class OtherSlices {
  private readonly begins = new TableBuilder("slice", { by: "offset" });
  private readonly category = this.begins.writer("category");
  private readonly name = this.begins.writer("name");
  private readonly start = this.begins.writer("start");
  private readonly ends = new TableBuilder("slice", { by: "offset" });
  private readonly endTime = this.ends.writer("end");
  private readonly instants: number[] = [];
  private readonly tracks = new Map<Track | undefined, TrackEdges>();
  private readonly arguments: SliceArguments | undefined;
  private readonly flows: Flows | undefined;

  constructor(private readonly reading: Reading) {
    this.arguments = reading.options.domains.includes("slice_argument") ? new SliceArguments() : undefined;
    this.flows = reading.options.domains.includes("flows") ? new Flows() : undefined;
  }

  begin(event: TraceEvent): void {
    const row = this.begins.length;
    if (event.type === INSTANT) this.instants.push(row);
    this.category.set(event.category);
    this.name.set(event.name);
    this.start.setInt(event.timestamp);
    this.begins.endRow(event.offset);
    this.note(event, row);
  }

  end(event: TraceEvent): void {
    const edge = ~this.ends.length;
    this.endTime.setInt(event.timestamp);
    this.ends.endRow(event.offset);
    this.note(event, edge);
  }

  /** `isOfRocprofv3`: the trace has its records, each of which is written whole. */
  finish(isOfRocprofv3: boolean): TableData[] {
    const [table, ends] = [this.begins.finish(), this.ends.finish()];
    const [startTimes, endTimes] = [storedColumn(table, "start"), storedColumn(ends, "end")];
    const timeOf = (edge: number) => (edge >= 0 ? startTimes!.get(edge) : endTimes!.get(~edge))!;
    const endOf = new Int32Array(table.length).fill(NEVER);
    for (const row of this.instants) endOf[row] = AT_ONCE;
    const depths = new Int32Array(table.length);
    const trackOf = new Int32Array(table.length);
    const sliceOf = new Int32Array(ends.length).fill(NEVER);
    const writtenEnds = new Map<number, Int>();

    [...this.tracks.values()].forEach((track, index) => {
      const open: number[] = [];
      let strays = 0;
      for (const edge of track.inTimeOrder(timeOf)) {
        if (edge >= 0) {
          depths[edge] = open.length;
          trackOf[edge] = index;
          if (endOf[edge] !== AT_ONCE) open.push(edge);
        } else if (open.length > 0) {
          sliceOf[~edge] = open.pop()!;
          endOf[sliceOf[~edge]!] = ~edge;
        } else {
          strays++;
        }
      }
      if (open.length + strays > 0) return;
      track.eachWrittenPair((row, end) => {
        if (~end !== endOf[row] && timeOf(end) !== timeOf(~endOf[row]!)) writtenEnds.set(row, timeOf(end));
      });
    });

    const labels = Array.from(this.tracks.keys(), (track) => track?.label);
    addColumn(table, "track", (row) => labels[trackOf[row]!]);
    addColumn(table, "depth", (row) => depths[row]);
    addColumn(table, "end", (row) =>
      endOf[row] === NEVER ? undefined : timeOf(endOf[row] === AT_ONCE ? row : ~endOf[row]!),
    );
    if (writtenEnds.size > 0) addColumn(table, "written_end", (row) => writtenEnds.get(row));
    const arrows = this.flows?.countOutgoing(sliceOf);
    if (arrows) addColumn(table, "flows_out", (row) => arrows.get(row));
    this.noteOpenSlices(table, endOf);
    this.noteStrayEnds(ends, sliceOf, isOfRocprofv3);
    return this.arguments ? [table, this.arguments.finish(sliceOf)] : [table];
  }

  private note(event: TraceEvent, edge: number): void {
    let track = this.tracks.get(event.track);
    if (!track) {
      track = new TrackEdges();
      this.tracks.set(event.track, track);
    }
    track.add(edge, event);
    this.arguments?.add(edge, event);
    this.flows?.add(edge, event);
  }

  private noteOpenSlices(table: TableData, endOf: Int32Array): void {
    const [names, offsets] = [storedColumn(table, "name"), offsetsOf(table)];
    for (let row = endOf.indexOf(NEVER); row >= 0; row = endOf.indexOf(NEVER, row + 1)) {
      const message = `the slice ${quote(names?.get(row) ?? "")} begins and never ends`;
      this.reading.problems.add("broken-trace", message, { offset: offsets.get(row)! });
    }
  }

  /** rocprof-sys writes an end for every pop, and holds more pops than pushes to be fine. */
  private noteStrayEnds(ends: TableData, sliceOf: Int32Array, isOfRocprofv3: boolean): void {
    const cause = isOfRocprofv3
      ? ""
      : ", as when a region was entered before tracing started, or popped twice";
    const [kind, offsets] = [isOfRocprofv3 ? "broken-trace" : "stray-end", offsetsOf(ends)] as const;
    for (let end = sliceOf.indexOf(NEVER); end >= 0; end = sliceOf.indexOf(NEVER, end + 1))
      this.reading.problems.add(kind, `a slice ends that never began${cause}`, { offset: offsets.get(end)! });
  }
}
