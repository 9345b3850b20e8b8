import { readSync } from "node:fs";

const HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
/** Its lowest bit says in which byte order the checksums read words. */
const MAGIC = 0x377f0682;

/** The pages that committed transactions have not yet moved into the database. */
export interface WriteAheadLog {
  descriptor: number;
  /** By page number, where its latest content starts in the log. */
  offsets: Map<number, number>;
  /** The length of the database after the last commit. */
  pageCount: number;
}

/** Runs over the whole log, so that a frame is valid only if all before it are. */
class Checksum {
  private first = 0;
  private second = 0;

  constructor(private readonly isLittleEndian: boolean) {}

  add(view: DataView, from: number, to: number): void {
    for (let at = from; at < to; at += 8) {
      this.first = (this.first + view.getInt32(at, this.isLittleEndian) + this.second) | 0;
      this.second = (this.second + view.getInt32(at + 4, this.isLittleEndian) + this.first) | 0;
    }
  }

  standsAt(view: DataView, at: number): boolean {
    return view.getInt32(at) === this.first && view.getInt32(at + 4) === this.second;
  }
}

/** As in SQLite, the log ends at its last valid commit: a healthy one has older frames beyond that. */
export function readLog(descriptor: number, pageBytes: number): WriteAheadLog | undefined {
  const header = new DataView(new ArrayBuffer(HEADER_BYTES));
  readSync(descriptor, header, 0, HEADER_BYTES, 0);
  if ((header.getUint32(0) & ~1) !== MAGIC || header.getUint32(8) !== pageBytes) return undefined;
  const checksum = new Checksum(header.getUint32(0) === MAGIC);
  checksum.add(header, 0, 24);
  if (!checksum.standsAt(header, 24)) return undefined;

  const log: WriteAheadLog = { descriptor, offsets: new Map(), pageCount: 0 };
  const uncommitted = new Map<number, number>();
  const size = FRAME_HEADER_BYTES + pageBytes;
  const frame = new DataView(new ArrayBuffer(size));
  for (let at = HEADER_BYTES; readSync(descriptor, frame, 0, size, at) === size; at += size) {
    checksum.add(frame, 0, 8);
    checksum.add(frame, FRAME_HEADER_BYTES, size);
    const hasSalt = frame.getBigUint64(8) === header.getBigUint64(16);
    if (!hasSalt || !checksum.standsAt(frame, 16)) break;
    uncommitted.set(frame.getUint32(0), at + FRAME_HEADER_BYTES);
    if (frame.getUint32(4) === 0) continue;
    log.pageCount = frame.getUint32(4);
    for (const [page, offset] of uncommitted) log.offsets.set(page, offset);
    uncommitted.clear();
  }
  return log.pageCount > 0 ? log : undefined;
}
