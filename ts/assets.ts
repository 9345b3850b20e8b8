import { fileURLToPath } from "node:url";

/** A file of the build. This module lies one folder below the root both as source and when bundled. */
export function builtFile(name: string): string {
  return fileURLToPath(new URL(`../dist/${name}`, import.meta.url));
}
