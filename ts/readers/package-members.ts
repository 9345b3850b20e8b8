import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { parse } from "yaml";
import { messageOf } from "../support/errors.js";
import type { Input } from "./reader.js";

/** A list of ten thousand databases is shorter. */
const MAX_INDEX_BYTES = 1024 * 1024;

/** Each multiplies the time that matching can take. */
const MAX_STARS = 4;

/** The files that a pattern names; or itself, if it is no pattern or names none. */
function expand(pattern: string, folder: string): string[] {
  if (!/[*?]/.test(pattern) || pattern.split(/\*+/).length > MAX_STARS + 1) return [pattern];
  const [above, last] = [dirname(pattern), basename(pattern)];
  const source = last.replace(/\*+|[^\w[\]-]/g, (sign) =>
    sign[0] === "*" ? ".*" : sign === "?" ? "." : `\\${sign}`,
  );
  const matches = expand(above, folder).flatMap((parent) => {
    try {
      const names = readdirSync(isAbsolute(parent) ? parent : join(folder, parent));
      return names.filter((name) => new RegExp(`^${source}$`).test(name)).map((name) => join(parent, name));
    } catch {
      return [];
    }
  });
  return matches.length > 0 ? matches : [pattern];
}

/** The databases that an index lists, whether they exist or not; or what is wrong with the index. */
export function membersOf(index: Input, bytes: number): Input[] | string {
  if (bytes > MAX_INDEX_BYTES) return `refused: the package's index is larger than ${MAX_INDEX_BYTES} bytes`;
  let files: unknown[];
  try {
    const document = parse(readFileSync(index.path, "utf8"), { logLevel: "error" });
    files = [document?.["rocprofiler-sdk"]?.rocpd?.files ?? []].flat();
  } catch (error) {
    return `the package's index cannot be read: ${messageOf(error).split(/:?\n/, 1)[0]}`;
  }
  if (files.length === 0 || files.some((file) => typeof file !== "string" || file.includes("\0")))
    return "the package's index has no list of databases under rocprofiler-sdk, rocpd, files";
  const beside = (path: string, file: string) => (isAbsolute(file) ? file : join(dirname(path), file));
  return (files as string[])
    .flatMap((pattern) => expand(pattern, dirname(index.path)))
    .map((file) => ({ path: beside(index.path, file), name: beside(index.name, file) }));
}
