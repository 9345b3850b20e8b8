import { computedColumn } from "../../model/column.js";
import { API_DOMAINS, DISPATCH_DOMAINS } from "../../model/domains/index.js";
import { compareInts, type Int, subtract } from "../../model/int.js";
import { NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { rowNumbers } from "../../model/table.js";
import { bisect } from "../../support/bisect.js";
import { groupBy } from "../../support/group-by.js";
import type { Field, Records } from "./field.js";
import { causingCall } from "./links.js";

/** More ranges than this are never open at once in a real program. Beyond it, the oldest are dropped. */
const MAX_OPEN = 64;

interface Range {
  name: string;
  start: Int;
  end: Int;
  /** Undefined if it covers all threads. */
  thread: Int | undefined;
}

/** Calls such as `roctxProfilerPause` are markers too, and so are PyTorch's operators and Python frames. */
function isRange(markers: Table, row: number): boolean {
  const [kind = "", name = ""] = [markers.cell("kind", row), markers.cell("name", row)];
  return !/^(cpu_op|python_function)$/.test(kind) && !/^roctx[A-Z]\w+$/.test(name);
}

/** Finds the start of a thread's first marker above a correlation id. */
type NextMarker = (thread: Int | undefined, id: Int | undefined) => Int | undefined;

/** Gives the time and the thread at which each record was launched. */
function launchesOf(records: Records, nextMarker: NextMarker) {
  const table = records.table!;
  const calls = API_DOMAINS.includes(table.domain) ? [] : causingCall.joins(records);
  const times = new Array<Int | undefined>(table.length);
  const threads = new Array<Int | undefined>(table.length);
  for (let row = 0; row < table.length; row++) {
    const [start, thread] = [table.cell("start", row), table.cell("thread", row)];
    times[row] = start;
    threads[row] = thread;
    const call = calls.find(({ target, rowOf }) => {
      const found = rowOf(row);
      return found !== NO_ROW && (thread === undefined || target.cell("thread", found) === thread);
    });
    if (call) {
      times[row] = call.target.cell("start", call.rowOf(row));
      threads[row] = call.target.cell("thread", call.rowOf(row));
      continue;
    }
    // The launch was not traced. But ids count up, so it came before any marker of its thread with a higher id.
    const limit = nextMarker(thread, table.cell("correlation_id", row));
    if (limit !== undefined && start !== undefined && limit <= start) times[row] = subtract(limit, 1);
  }
  return { times, threads };
}

function markerAfter(markers: Table): NextMarker {
  const all = rowNumbers(markers).filter((row) => markers.cell("correlation_id", row));
  const idOf = (row: number) => markers.cell("correlation_id", row)!;
  all.sort((a, b) => compareInts(idOf(a), idOf(b)));
  const threadOf = (row: number) => markers.cell("thread", row);
  const byThread = new Map(groupBy(all, threadOf).map((rows) => [threadOf(rows[0]!), rows]));
  return (thread, id) => {
    const rows = byThread.get(thread);
    if (!rows || !id) return undefined;
    const row = rows[bisect(0, rows.length, (index) => idOf(rows[index]!) <= id)];
    return row === undefined ? undefined : markers.cell("start", row);
  };
}

function rangesOf(markers: Table, launchers: ReadonlySet<Int | undefined>): Range[] {
  const ranges: Range[] = [];
  for (let row = 0; row < markers.length; row++) {
    const [start, end, thread] = [
      markers.cell("start", row),
      markers.cell("end", row),
      markers.cell("thread", row),
    ];
    if (start === undefined || end === undefined || end <= start || !isRange(markers, row)) continue;
    // A thread that launches nothing marks the phases of the others, as does any start and stop range.
    const isShared =
      !launchers.has(thread) || /ProcessRange|RangeStart/.test(markers.cell("operation", row) ?? "");
    ranges.push({ name: markers.cell("name", row) ?? "", start, end, thread: isShared ? undefined : thread });
  }
  return ranges.sort((a, b) => compareInts(a.start, b.start) || compareInts(b.end, a.end));
}

/** For each record, the names of the ranges around its launch, the outermost first. Undefined without markers. */
export function rangesAround(records: Records): (readonly string[] | undefined)[] | undefined {
  const markers = records.profile.companion(records.table!, "marker_api");
  if (!markers || !records.table!.column("start")) return undefined;
  const nextMarker = markerAfter(markers);
  const { times, threads } = launchesOf(records, nextMarker);
  const work = ([...DISPATCH_DOMAINS, "memory_copy"] as const).flatMap(
    (domain) => records.profile.companion(markers, domain) ?? [],
  );
  const launchers = work.flatMap((table) =>
    table === records.table ? threads : launchesOf(records.beside(table), nextMarker).threads,
  );
  const ranges = rangesOf(markers, new Set(launchers));
  const inOrder = Uint32Array.from(times.keys()).filter((row) => times[row] !== undefined);
  inOrder.sort((a, b) => compareInts(times[a]!, times[b]!));
  const found = new Array<readonly string[] | undefined>(records.length);
  const open = new Map<Int | undefined, Range[]>();
  const namesByThread = new Map<Int | undefined, readonly string[]>();
  const stillOpen = (thread: Int | undefined, time: Int) => {
    const before = open.get(thread) ?? [];
    if (before.every(({ end }) => end >= time)) return before;
    namesByThread.clear();
    open.set(
      thread,
      before.filter(({ end }) => end >= time),
    );
    return open.get(thread)!;
  };
  let next = 0;
  for (const row of inOrder) {
    const [time, thread] = [times[row]!, threads[row]];
    for (; next < ranges.length && ranges[next]!.start <= time; next++) {
      const range = ranges[next]!;
      // A range is not around itself.
      if (records.table === markers && range.start === time) break;
      open.set(range.thread, [...stillOpen(range.thread, time), range].slice(-MAX_OPEN));
      namesByThread.clear();
    }
    const [shared, own] = [stillOpen(undefined, time), thread === undefined ? [] : stillOpen(thread, time)];
    if (!namesByThread.has(thread)) {
      const around = [...shared, ...own].sort((a, b) => compareInts(a.start, b.start));
      namesByThread.set(
        thread,
        around.map(({ name }) => name),
      );
    }
    found[row] = namesByThread.get(thread);
  }
  return found;
}

function rangeField(describe: (names: readonly string[]) => string): Field {
  return {
    type: "text",
    isJoined: true,
    open(records) {
      const around = rangesAround(records);
      // Outside any range it is empty and not missing, so that `not ranges ~ "warm-up"` holds there.
      return around && computedColumn(records.length, (row) => describe(around[row] ?? []));
    },
  };
}

export const RANGE_FIELDS = {
  range: rangeField((names) => names.at(-1) ?? ""),
  ranges: rangeField((names) => names.join(" > ")),
};
