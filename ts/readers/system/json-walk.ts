import { list, quote } from "../../support/wording.js";
import type { JsonStream } from "../json/stream.js";
import { DamagedFile } from "../reader.js";

/** Has `read` consume the member that the object at `pointer` must have, and skips the others. */
export async function memberNamed(
  json: JsonStream,
  keys: readonly string[],
  pointer: string,
  read: (pointer: string) => Promise<unknown>,
): Promise<void> {
  let isFound = false;
  await json.members((key) => {
    isFound ||= keys.includes(key);
    return keys.includes(key) ? read(`${pointer}/${key}`) : json.skip();
  });
  if (!isFound)
    throw new DamagedFile(`malformed: there is no key ${list(keys.map(quote), "or")}`, { pointer });
}
