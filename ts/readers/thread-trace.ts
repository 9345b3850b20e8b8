import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { THREAD_TRACE_FOLDER } from "./not-read.js";

/** Only the JSON lists a run's thread traces. For the other formats, the files beside them tell. */
export function liesBesideThreadTrace(path: string): boolean {
  try {
    return readdirSync(dirname(path)).some((name) => name.endsWith(".att") || THREAD_TRACE_FOLDER.test(name));
  } catch {
    return false;
  }
}
