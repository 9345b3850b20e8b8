import { closeSync, openSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, UsageError } from "./errors.js";
import { makeFolder } from "./make-folder.js";

function write(path: string, text: string | Iterable<string>, mode?: number): void {
  const descriptor = openSync(path, "w", mode);
  try {
    for (const part of typeof text === "string" ? [text] : text) writeFileSync(descriptor, part);
  } finally {
    closeSync(descriptor);
  }
}

/** Writes the whole file, or leaves the old one as it was. Makes its folder if that is missing. */
export function replaceFile(path: string, text: string | Iterable<string>): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && !old.isFile()) {
    // A device or a pipe, such as /dev/stdout.
    write(path, text);
    return;
  }
  makeFolder(dirname(path));
  const target = old ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.part`;
  try {
    write(draft, text, old?.mode);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new UsageError(`${path} could not be written: ${messageOf(error)}`);
  }
}
