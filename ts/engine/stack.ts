import { fileURLToPath } from "node:url";
import type { Location } from "../model/location.js";

const FRAME = /^\s+at (?:async )?(?:.*?\()?((?:file:\/\/|\/|[A-Za-z]:[\\/]).*?):(\d+):\d+\)?$/gm;

/** The frames of an error's stack that are in a file, the innermost first. */
export function framesOf(error: unknown): Location[] {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  return [...stack.matchAll(FRAME)].map(([, file, line]) => ({
    file: file!.startsWith("file:") ? fileURLToPath(file!) : file!,
    line: Number(line),
  }));
}
