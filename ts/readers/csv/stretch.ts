import { closeSync, openSync, readSync } from "node:fs";
import type { Domain } from "../../model/domains/index.js";
import type { TableData } from "../../model/table.js";
import { ByteWindow, WINDOW_BYTES } from "../byte-window.js";
import { Reading } from "../reader.js";
import type { Header } from "./header.js";
import type { RowSink } from "./rows.js";
import { RowScanner } from "./rows.js";
import { type Columns, sinkOf } from "./sinks.js";

/** The rows of a plain file that start at or after the offset `from`, and before `to`. */
export interface Stretch {
  from: number;
  to: number;
}

/** Where a scan stopped: the offset of the next row, and the number of the line before it. */
export interface Reached {
  offset: number;
  line: number;
}

export interface StretchRequest extends Stretch {
  path: string;
  header: Header;
  domain: Domain;
  columns: Columns;
}

/** Its lines count from 1. */
export interface ScannedStretch extends Reached {
  tables: TableData[];
}

/** `header.line` is taken for the line before the stretch. `onRead` hears how far the file has been read. */
export async function scanStretch(
  { from, to }: Stretch,
  header: Header,
  sink: RowSink,
  reading: Reading,
  onRead: (offset: number) => void = () => {},
): Promise<Reached> {
  const descriptor = openSync(reading.input.path, "r");
  let offset = from;
  const read = (target: Buffer) => {
    const length = readSync(descriptor, target, 0, target.length, offset);
    offset += length;
    onRead(offset);
    return length;
  };
  try {
    const window = new ByteWindow({ read, close() {} }, WINDOW_BYTES);
    window.base = from;
    await window.slide(0);
    const scanner = new RowScanner(window, { ...header, end: 0 }, sink, reading);
    await scanner.scanAll(to);
    return { offset: window.base + scanner.pos, line: scanner.line - 1 };
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined if anything is amiss: only a scan that knows what came before can say what, and on which line. */
export async function scanApart(request: StretchRequest): Promise<ScannedStretch | undefined> {
  const { path, header, domain, columns } = request;
  const reading = new Reading({ path, name: path }, { domains: [] });
  const sink = sinkOf(domain, columns);
  const reached = await scanStretch(request, { ...header, line: 0 }, sink, reading);
  return Object.keys(reading.problems.kinds).length === 0 ? { ...reached, tables: sink.finish() } : undefined;
}
