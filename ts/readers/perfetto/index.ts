import { PADDING } from "../byte-window.js";
import { prefixBefore, type Reader, withoutExtension } from "../reader.js";
import { BYTES, MalformedPacket, ProtoCursor, tag, VARINT } from "./proto.js";
import { readTrace } from "./read.js";

const ZLIB_OPENING = 0x78;

/** Such a packet holds nothing else, and may be longer than the head. */
function holdsCompressedPackets(cursor: ProtoCursor): boolean {
  cursor.varint();
  if (cursor.key() !== tag(50, BYTES)) return false;
  cursor.varint();
  return cursor.bytes[cursor.pos] === ZLIB_OPENING;
}

/** Perfetto has no magic number. A trace starts with a well-formed packet that names its sequence or holds an event. */
function startsWithPacket(head: Buffer): boolean {
  if (head[0] !== tag(1, BYTES)) return false;
  const bytes = Buffer.concat([head], head.length + PADDING);
  const cursor = new ProtoCursor(bytes, new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  cursor.pos = 1;
  let isTrace = false;
  try {
    if (holdsCompressedPackets(cursor)) return true;
    cursor.pos = 1;
    cursor.message(head.length, (key) => {
      isTrace ||= [tag(10, VARINT), tag(11, BYTES), tag(60, BYTES)].includes(key);
      return false;
    });
  } catch (error) {
    if (error instanceof MalformedPacket) return false;
    throw error;
  }
  return isTrace && (cursor.pos === head.length || head[cursor.pos] === tag(1, BYTES));
}

export const perfettoReader: Reader = {
  claim({ baseName, named, head }) {
    const isTraceName = /\.(pftrace|perfetto-trace)$|(^|[-_])perfetto-trace.*\.proto$/i.test(baseName);
    const mayBeTrace = named || /\.proto$/i.test(baseName);
    if (!isTraceName && !(mayBeTrace && startsWithPacket(head()))) return undefined;
    // The timemory files of a rocprof-sys process get the same prefix as its trace.
    const stem = withoutExtension(baseName).replace(/perfetto-trace(?=(-\d+)?$)/, "rocprof-sys");
    return prefixBefore(baseName, "results.pftrace") ?? stem;
  },
  read: readTrace,
};
