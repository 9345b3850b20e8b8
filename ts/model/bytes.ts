/** For the bytes of a cell or a row, where making views for `Buffer.compare` would cost more than comparing. */
export function sameStretch(a: DataView, fromA: number, b: DataView, fromB: number, length: number): boolean {
  let at = 0;
  // Eight bytes at a time. Doubles are equal just when their bytes are, but for NaN and the two zeros.
  for (; at + 8 <= length; at += 8) {
    const double = a.getFloat64(fromA + at, true);
    if (double !== b.getFloat64(fromB + at, true) || double === 0) break;
  }
  for (; at + 4 <= length; at += 4)
    if (a.getInt32(fromA + at, true) !== b.getInt32(fromB + at, true)) return false;
  for (; at < length; at++) if (a.getUint8(fromA + at) !== b.getUint8(fromB + at)) return false;
  return true;
}
