import { RECORD_DOMAINS } from "../model/domains/index.js";
import { compareInts, type Int, subtract } from "../model/int.js";
import type { Profile } from "../model/profile.js";
import type { ColumnTypes, Rows } from "./columns.js";

/** The columns of the `slice` table of Perfetto's trace processor that upstream's frame has. */
export const SLICE_TYPES = {
  slice_id: "int",
  track_id: "int",
  category: "text",
  depth: "int",
  stack_id: "int",
  parent_stack_id: "int",
  ts: "int",
  dur: "int",
  name: "text",
} satisfies ColumnTypes;

export interface Span {
  track: string;
  category: string;
  name: string;
  start: Int;
  end: Int;
}

type Slice = Record<keyof typeof SLICE_TYPES, Int | string>;

/** Gives each distinct key a number, from 1. */
function numbering(): (key: string) => number {
  const numbers = new Map<string, number>();
  return (key) => numbers.get(key) ?? numbers.set(key, numbers.size + 1).size;
}

/** Slices in time order. Those with the same chain of enclosing names share a `stack_id`. */
export function nest(spans: Span[], trackId = numbering()): Slice[] {
  const stackId = numbering();
  const stacks = new Map<string, { end: Int; id: number }[]>();
  spans.sort((a, b) => compareInts(a.start, b.start) || compareInts(b.end, a.end));
  return spans.map(({ track, category, name, start, end }, slice_id) => {
    const open = stacks.get(track) ?? [];
    stacks.set(track, open);
    while (open.length > 0 && open.at(-1)!.end <= start) open.pop();
    const parent_stack_id = open.at(-1)?.id ?? 0;
    const stack_id = stackId(`${parent_stack_id} ${category} ${name}`);
    const depth = open.push({ end, id: stack_id }) - 1;
    const dur = subtract(end, start);
    const track_id = trackId(track);
    return { slice_id, track_id, category, depth, stack_id, parent_stack_id, ts: start, dur, name };
  });
}

function spansOf(profile: Profile): Span[] {
  return profile.tables(...RECORD_DOMAINS).flatMap((table) =>
    Array.from({ length: table.length }, (_, row) => {
      const start = table.cell("start", row) ?? 0;
      return {
        track: `${table.cell("pid", row)} ${table.cell("track", row)}`,
        category: table.cell("category", row) ?? table.domain,
        name: table.cell("symbol_name", row) ?? table.cell("name", row) ?? "",
        start,
        end: table.cell("end", row) ?? start,
      };
    }),
  );
}

/** When each track of a hardware counter first rises above 0. */
function counterTracks(profile: Profile): Map<string, Int> {
  const firsts = new Map<string, Int>();
  for (const table of profile.tables("track_sample")) {
    for (let row = 0; row < table.length; row++) {
      const track = table.cell("track", row) ?? "";
      const time = table.cell("timestamp", row)!;
      if (!(table.cell("value", row)! > 0) || !/^agent/i.test(track)) continue;
      if (time <= (firsts.get(track) ?? time)) firsts.set(track, time);
    }
  }
  return firsts;
}

/** The rows of upstream's `pftrace_data`: each slice, then each counter track. */
export function sliceRows(profile: Profile): Rows {
  const trackId = numbering();
  const slices = nest(spansOf(profile), trackId);
  const flat = { category: "counter_collection", depth: 0, stack_id: 0, parent_stack_id: 0, dur: 0 };
  for (const [name, ts] of counterTracks(profile)) {
    slices.push({ ...flat, slice_id: trackId(name), track_id: trackId(name), ts, name });
  }
  return { length: slices.length, column: (name: keyof Slice) => ({ get: (row) => slices[row]![name] }) };
}
