import { constants, openSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, join } from "node:path";
import { ascending } from "../support/ascending.js";
import { messageOf } from "../support/errors.js";
import { identityOf } from "../support/file-identity.js";
import { statOrNothing } from "../support/stat.js";
import type { Input } from "./reader.js";

/** What a folder holds, other than folders that could be listed. */
export interface Entry extends Input {
  /** Undefined for a link that leads nowhere or in a circle. */
  readonly stats: Stats | undefined;
  /** Why it could not be listed or opened. */
  readonly failure?: string;
}

/** Digits compare as numbers, so that `pmc_2` comes before `pmc_10`. */
export function inNaturalOrder<T>(items: Iterable<T>, nameOf: (item: T) => string): T[] {
  const keyed = Array.from(items, (item) => ({
    item,
    key: nameOf(item).replace(/\d+/g, (digits) => digits.padStart(24, "0")),
  }));
  return keyed.sort((a, b) => ascending(a.key, b.key)).map(({ item }) => item);
}

const OPEN_FILES = `/proc/${process.pid}/fd`;

/** Each holds a descriptor open for good. */
const MAX_ALIASES = 200;
const aliases = new Map<string, string>();

/** Paths are strings, and none spells a name that is not UTF-8. Linux has a second path for whatever is open. */
function aliasOf(path: Buffer): string {
  const { dev, ino } = statSync(path, { bigint: true });
  const identity = `${dev}:${ino}`;
  if (!aliases.has(identity)) {
    if (aliases.size >= MAX_ALIASES) throw new Error("its name is not UTF-8; rename it");
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    aliases.set(identity, `${OPEN_FILES}/${descriptor}`);
  }
  return aliases.get(identity)!;
}

/** The path behind any links. An alias stays, as what it stands for cannot be spelt. */
export function realPathOf(path: string): string {
  return path.startsWith(`${OPEN_FILES}/`) ? path : realpathSync(path);
}

function entryOf(folder: Input, bytes: Buffer): Entry {
  const text = bytes.toString();
  if (Buffer.from(text).equals(bytes)) {
    const path = join(folder.path, text);
    return { path, name: join(folder.name, text), stats: statOrNothing(path) };
  }
  const spelt = bytes
    .toString("latin1")
    .replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
  const name = join(folder.name, spelt);
  try {
    const path = aliasOf(Buffer.concat([Buffer.from(`${folder.path}/`), bytes]));
    return { path, name, stats: statSync(path) };
  } catch (error) {
    return { path: name, name, stats: undefined, failure: messageOf(error) };
  }
}

/** Everything below a folder, through links too. A folder whose name `isLeaf` accepts is an entry itself. */
export function* walk(
  folder: Entry,
  isLeaf: (name: string) => boolean,
  visited = new Set<string | undefined>(),
): Iterable<Entry> {
  let names: Buffer[];
  try {
    const identity = identityOf(folder.path);
    if (visited.has(identity)) return;
    visited.add(identity);
    names = readdirSync(folder.path, "buffer");
  } catch (error) {
    yield { ...folder, failure: messageOf(error) };
    return;
  }
  for (const bytes of inNaturalOrder(names, String)) {
    // macOS leaves a file's attributes under its name, after `._`.
    if (bytes.toString("latin1", 0, 2) === "._") continue;
    const entry = entryOf(folder, bytes);
    if (entry.stats?.isDirectory() && !isLeaf(basename(entry.name))) yield* walk(entry, isLeaf, visited);
    else yield entry;
  }
}
