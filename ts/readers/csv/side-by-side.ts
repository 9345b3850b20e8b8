import { readAt } from "../../support/head.js";
import type { Reading } from "../reader.js";
import { startThread } from "../start-thread.js";
import type { Header } from "./header.js";
import type { TableSink } from "./sinks.js";
import { splitRow } from "./split.js";
import { type Reached, type ScannedStretch, type StretchRequest, scanStretch } from "./stretch.js";

/** Enough for all the counter rows of one dispatch. */
const SEARCH_BYTES = 2 ** 20;
/** This thread reads this much more than each other, in the time that they take to start. */
const HEAD_START = 0.25;

/** The first offset after `near` at which the file can be cut, as far as the two lines around it show. */
function findCut(path: string, near: number, header: Header, sink: TableSink): number | undefined {
  const [partial, ...lines] = readAt(path, near, SEARCH_BYTES)
    .toString("latin1")
    .split(String.fromCharCode(header.newline));
  let offset = near + partial!.length + 1;
  let above: string[] | undefined;
  for (const line of lines.slice(0, -1)) {
    const cells = splitRow(line.trimEnd(), header.separator);
    const row = cells?.length === header.names.length ? cells : undefined;
    if (above && row && sink.mayCutBetween(above, row)) return offset;
    above = row;
    offset += line.length + 1;
  }
  return undefined;
}

/**
 * Feeds a sink the rows of a plain file of `bytes` bytes, of which threads scan the later stretches.
 * Where one fails or was not cut at a row, this thread scans it again, so the result is that of one scan.
 */
export async function scanSideBySide(
  header: Header,
  sink: TableSink,
  reading: Reading,
  { bytes, threads, reported }: { bytes: number; threads: number; reported: number },
): Promise<void> {
  const { path } = reading.input;
  const share = (bytes - header.end) / (threads + HEAD_START);
  const nears = Array.from(
    { length: threads - 1 },
    (_, index) => header.end + Math.floor((index + 1 + HEAD_START) * share),
  );
  const cuts = [...new Set(nears.flatMap((near) => findCut(path, near, header, sink) ?? []))];
  const stretches = [header.end, ...cuts].map((from, index) => ({
    from,
    to: cuts[index] ?? Number.POSITIVE_INFINITY,
  }));
  const workers = stretches.slice(1).map((stretch) =>
    startThread("csv-thread.cjs", {
      ...stretch,
      path,
      header,
      domain: sink.domain,
      columns: sink.columns,
    } satisfies StretchRequest),
  );
  const replies = workers.map(
    (worker) =>
      new Promise<ScannedStretch | undefined>((resolve) =>
        worker.on("message", resolve).on("error", () => resolve(undefined)),
      ),
  );
  let furthest = reported;
  const onRead = (offset: number) => {
    if (offset > furthest) reading.onProgress(offset - furthest);
    furthest = Math.max(furthest, offset);
  };
  try {
    let reached: Reached = { offset: header.end, line: header.line };
    for (const [index, { from, to }] of stretches.entries()) {
      const scanned = index > 0 ? await replies.shift() : undefined;
      if (scanned && from === reached.offset) {
        sink.append(scanned.tables, reached.line);
        reached = { offset: scanned.offset, line: reached.line + scanned.line };
        onRead(reached.offset);
      } else {
        reached = await scanStretch(
          { from: reached.offset, to },
          { ...header, line: reached.line },
          sink,
          reading,
          onRead,
        );
      }
    }
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}
