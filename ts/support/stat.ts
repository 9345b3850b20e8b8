import { type Stats, statSync } from "node:fs";

/** Undefined whatever the cause: no such file, no permission, or a link that leads in a circle. */
export function statOrNothing(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
