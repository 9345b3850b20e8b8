import { CSV_KINDS, type CsvKind } from "../../model/csv-kinds.js";
import { byteOrderMarkLength } from "../text-bytes.js";
import { findHeader, type Header } from "./header.js";
import { splitRow } from "./split.js";

/** A header with a smaller share of a kind's required columns is not of that kind at all. */
const LEAST_SHARE = 0.65;

const REQUIRED = new Map(CSV_KINDS.map((kind) => [kind, Object.keys(kind.required)]));

function shareOf(kind: CsvKind, names: readonly string[]): number {
  const required = REQUIRED.get(kind)!;
  let found = 0;
  for (let index = 0; index < required.length; index++) if (names.includes(required[index]!)) found++;
  return found / required.length;
}

/** Of kinds that fit equally, the one that asks for most: its columns may include another's. */
function bestKind(names: readonly string[]): CsvKind {
  const rank = (kind: CsvKind) => shareOf(kind, names) * 1000 + REQUIRED.get(kind)!.length;
  const ranks = CSV_KINDS.map(rank);
  return CSV_KINDS[ranks.indexOf(Math.max(...ranks))]!;
}

export interface KnownHeader extends Header {
  kind: CsvKind;
  /** The kind's required columns that it lacks. */
  missing: string[];
}

export function findKnownHeader(bytes: Buffer, start: number): KnownHeader | undefined {
  const header = findHeader(bytes, start, (names) => {
    const share = shareOf(bestKind(names), names);
    return share >= LEAST_SHARE ? share : 0;
  });
  if (!header) return undefined;
  const names = header.names.map((name) => name.trim().toLowerCase());
  const kind = bestKind(names);
  return { ...header, kind, missing: Object.keys(kind.required).filter((name) => !names.includes(name)) };
}

/** Whether it is a sound table about a profile, under a header that is not the profiler's. */
export function isReworded(head: Buffer): boolean {
  const [names, cells] = head
    .toString("latin1", byteOrderMarkLength(head))
    .split(/\r?\n/, 2)
    .map((line) => splitRow(line, ","));
  return (
    names !== undefined &&
    names.length === cells?.length &&
    names.some((name) => /name|kernel|function|counter|dispatch|calls|duration|start|begin/i.test(name)) &&
    !names.some((name) => /^[\d.]+$/.test(name)) &&
    !findKnownHeader(head, byteOrderMarkLength(head))
  );
}
