import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";
import type { PerfettoOptions } from "./options.js";
import { floatText } from "./python-text.js";
import { isLike, type Verdict } from "./verdict.js";

interface CounterTrack {
  name: string;
  table: Table;
  samples: number;
  /** The row of its latest sample. */
  last: number;
}

/** The tracks with such a name, each rank's apart, and the sum of all their samples. */
function tracksLike(trace: Profile, pattern: string): { tracks: CounterTrack[]; sum: number | undefined } {
  let sum: number | undefined;
  const tracks = trace.tables("track_sample").flatMap((table) => {
    const names = table.column("track")?.map((name) => (isLike(pattern, name) ? name : undefined));
    const [values, times] = [table.column("value")!, table.column("timestamp")!];
    const byName = new Map<string, CounterTrack>();
    for (let row = 0; row < table.length; row++) {
      const name = names?.get(row);
      if (name === undefined) continue;
      const track = byName.get(name) ?? byName.set(name, { name, table, samples: 0, last: row }).get(name)!;
      track.samples++;
      if (times.get(row)! >= times.get(track.last)!) track.last = row;
      sum = (sum ?? 0) + (values.get(row) || 0);
    }
    return [...byName.values()];
  });
  return { tracks, sum };
}

/** rocprof-sys writes a kernel's counter as its value at the start, and 0 at the end. */
function pairing({ name, table, samples, last }: CounterTrack): Verdict {
  const [value, isEven] = [table.cell("value", last) ?? Number.NaN, samples % 2 === 0];
  const fault = isEven
    ? `last value is ${floatText(value)} (expected 0 for end marker)`
    : `has ${samples} entries (expected even number for paired start/end)`;
  return {
    message: `Counter track '${name}' ${fault}`,
    at: table.locate(last),
    holds: isEven && value === 0,
  };
}

export function judgeCounters(trace: Profile, options: PerfettoOptions): Verdict[] {
  const found = (options.counterNames ?? []).map((name) => ({ name, ...tracksLike(trace, name) }));
  const verdicts = found.map(
    ({ name, tracks, sum }): Verdict =>
      options.counterNamesPresenceOnly
        ? {
            message: `No counter tracks matching '${name}' found in the traces`,
            holds: tracks.length > 0,
            counter: { name, tracks: tracks.length },
          }
        : { message: `Counter ${name} is not found in the traces`, holds: sum! > 0, counter: { name, sum } },
  );
  const paired = options.checkCounterPairing ? found.flatMap(({ tracks }) => tracks) : [];
  return [...verdicts, ...paired.map(pairing)];
}
