import type { Stats } from "node:fs";
import type { FileData } from "../model/profile.js";
import type { TableData } from "../model/table.js";
import { isSystemError } from "../support/errors.js";
import { isZeros, readHead } from "../support/head.js";
import { MAX_DISTINCT } from "../support/limits.js";
import { statOrNothing } from "../support/stat.js";
import type { FoundFile } from "./discover.js";
import { DamagedFile, Reading, type ReadOptions } from "./reader.js";
import { READER_OF } from "./registry.js";

function isFullMap(error: unknown): boolean {
  return error instanceof RangeError && /^(Map|Set) maximum size exceeded/.test(error.message);
}

/** A cause that explains whatever the reader met, and counts even if it met nothing. */
function underlyingDamage(
  path: string,
  before: Stats | undefined,
  isDamaged: boolean,
): DamagedFile | undefined {
  const after = statOrNothing(path);
  if (!before?.isFile() || !after) return undefined;
  if (after.size !== before.size || after.mtimeMs !== before.mtimeMs)
    return new DamagedFile("it changed while it was being read; wait until the profiler has ended");
  if (!isDamaged || !isZeros(readHead(path))) return undefined;
  return new DamagedFile("it holds zeros in place of its content, as after a crash of the machine", {
    offset: 0,
  });
}

/** Never throws for what is in the file: damage becomes the file's one problem. */
export async function readFile(
  { path, name, format, isRepeat }: FoundFile,
  options: ReadOptions,
  onProgress?: (bytes: number) => void,
): Promise<FileData> {
  let reading = new Reading({ path, name }, options, onProgress);
  let processes: TableData[][] = [];
  const before = statOrNothing(path);
  try {
    processes = await READER_OF[format].read(reading);
  } catch (error) {
    reading = new Reading(reading.input, options);
    if (error instanceof DamagedFile) reading.problems.add("damaged", error.message, error.place);
    else if (isSystemError(error)) reading.problems.add("damaged", `unreadable: ${error.message}`, {});
    else if (isFullMap(error))
      reading.problems.add("damaged", `refused: more than ${MAX_DISTINCT} different values in a column`, {});
    else throw error;
  }
  const damage = underlyingDamage(path, before, "damaged" in reading.problems.kinds);
  if (damage) {
    processes = [];
    reading = new Reading(reading.input, options);
    reading.problems.add("damaged", damage.message, damage.place);
  }
  const { dialect, content, problems, unchecked } = reading;
  return {
    path,
    name,
    format,
    dialect,
    content,
    problems: problems.kinds,
    unchecked: [...unchecked],
    processes,
    ...(isRepeat && {
      isRepeat,
      problems: {},
      processes: processes.map((tables) => tables.filter(({ domain }) => domain !== "environment_variable")),
    }),
  };
}

export async function readFiles(
  files: readonly FoundFile[],
  options: ReadOptions,
  onProgress?: (bytes: number) => void,
): Promise<FileData[]> {
  const read: FileData[] = [];
  for (const file of files) read.push(await readFile(file, options, onProgress));
  return read;
}
