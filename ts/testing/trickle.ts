import { ByteWindow } from "../readers/byte-window.js";
import { Reading } from "../readers/reader.js";

/** A window of only a few bytes on `content`, so that its edge falls inside nearly every value. */
export async function trickle(content: string | Uint8Array, size: number) {
  let rest = Buffer.from(content);
  const read = (target: Buffer) => {
    const length = rest.copy(target);
    rest = rest.subarray(length);
    return length;
  };
  const window = new ByteWindow({ read, close() {} }, size);
  await window.slide(0);
  return { window, reading: new Reading({ path: "test", name: "test" }, { domains: [] }) };
}
