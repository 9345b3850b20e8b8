// What is checked before the OTF2 library sees an archive, because it does not check it itself.

import { closeSync, openSync, readSync, statSync } from "node:fs";
import { basename } from "node:path";
import { readHead } from "../../support/head.js";
import { sumOf } from "../../support/statistics.js";
import { DamagedFile } from "../reader.js";
import { isAnchor, partsAfter } from "./anchor.js";

/** Past a cut, the library goes on to read whatever its buffer held before. */
const END_MARK = Buffer.of(2, 1);
/** In an anchor, three strings start here, and the number of its properties follows them. */
const ANCHOR_STRINGS = 46;
const LITTLE_ENDIAN = 0x42;

export function checkAnchor(path: string): void {
  if (statSync(path).size === 0) throw new DamagedFile("truncated: the file is empty", { offset: 0 });
  const head = readHead(path);
  if (!isAnchor(head)) throw new DamagedFile("not an OTF2 anchor file", { offset: 0 });
  const strings = /^(?:[^\0]*\0){3}/.exec(head.toString("latin1", ANCHOR_STRINGS))?.[0];
  const offset = ANCHOR_STRINGS + (strings?.length ?? head.length);
  if (offset + 4 > head.length) throw new DamagedFile("truncated: it ends early", { offset: head.length });
  // The library would allocate room for them all.
  const properties = head[1] === LITTLE_ENDIAN ? head.readUInt32LE(offset) : head.readUInt32BE(offset);
  if (properties > head.length)
    throw new DamagedFile("it declares more properties than it holds", { offset });
}

function checkPart(stem: string, part: string): number {
  const name = basename(stem) + part;
  const stats = statSync(stem + part, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new DamagedFile(`${name} is missing`);
  const tail = Buffer.alloc(END_MARK.length);
  const descriptor = openSync(stem + part, "r");
  try {
    readSync(descriptor, tail, 0, tail.length, Math.max(0, stats.size - tail.length));
  } finally {
    closeSync(descriptor);
  }
  if (!tail.equals(END_MARK)) throw new DamagedFile(`truncated: ${name} ends early, at byte ${stats.size}`);
  return stats.size;
}

/** Checks the files that go with the anchor `<stem>.otf2`, and gives their size in bytes. */
export function checkParts(stem: string): number {
  return sumOf(partsAfter(stem), (part) => checkPart(stem, part));
}
