import { type FileHandle, open } from "node:fs/promises";
import { OutputSearch } from "./patterns/search.js";
import type { Patterns } from "./test-plan.js";
import type { Matches } from "./verdict.js";

const BYTES_AROUND_MATCH = 120;
const CHUNK_BYTES = 2 ** 18;
const TAIL_BYTES = 4096;
const TAIL_LINES = 15;

/** The file with a test's output. It is read in chunks, so its size costs no memory. */
export class Log {
  private constructor(private readonly file: FileHandle) {}

  static async create(path: string): Promise<Log> {
    return new Log(await open(path, "w+"));
  }

  /** Call it once the output is complete. After `stop`, what it returns is not. */
  async matches(patterns: Patterns, stop: AbortSignal): Promise<Matches> {
    const searches = (["pass", "passAll", "fail", "skip"] as const).flatMap((list) =>
      (patterns[list] ?? []).map((pattern) => ({
        list,
        search: new OutputSearch(pattern, patterns.dialect),
      })),
    );
    const { size } = await this.file.stat();
    const isOpen = () => !stop.aborted && searches.some(({ search }) => search.matchedAt === undefined);
    for (let offset = 0; offset < size && isOpen(); offset += CHUNK_BYTES) {
      const chunk = await this.read(offset, Math.min(size, offset + CHUNK_BYTES));
      for (const { search } of searches) search.write(chunk);
    }
    const found: Matches = {};
    for (const { list, search } of searches) {
      search.end();
      const { pattern, matchedAt } = search;
      if (matchedAt !== undefined) found[list] ??= { pattern, line: await this.lineAt(matchedAt) };
      else if (list === "passAll") found.lacking ??= pattern;
    }
    return found;
  }

  async lastLines(): Promise<string[]> {
    const { size } = await this.file.stat();
    const text = (await this.read(size - TAIL_BYTES, size)).toString().trimEnd();
    return text ? text.split(/\r*\n/).slice(-TAIL_LINES) : [];
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private async lineAt(offset: number): Promise<string> {
    const before = await this.read(offset - BYTES_AROUND_MATCH, offset);
    const after = await this.read(offset, offset + BYTES_AROUND_MATCH);
    const fromLineStart = Buffer.concat([before.subarray(before.lastIndexOf("\n") + 1), after]);
    return fromLineStart.toString().split("\n")[0]!.trim();
  }

  private async read(from: number, to: number): Promise<Buffer> {
    const position = Math.max(0, from);
    const { buffer, bytesRead } = await this.file.read({ buffer: Buffer.alloc(to - position), position });
    return buffer.subarray(0, bytesRead);
  }
}
