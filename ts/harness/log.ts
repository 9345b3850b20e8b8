import { type FileHandle, open } from "node:fs/promises";
import { OutputSearch } from "./patterns/search.js";
import type { Patterns } from "./test-plan.js";
import type { Matches } from "./verdict.js";

const BYTES_AROUND_MATCH = 120;
const TAIL_BYTES = 4096;
const TAIL_LINES = 15;

/** A test's output: written to a file and searched as it arrives, so its size costs no memory. */
export class Log {
  private size = 0;
  private readonly searches: { list: keyof Patterns; search: OutputSearch }[];

  private constructor(
    private readonly file: FileHandle,
    patterns: Patterns,
  ) {
    this.searches = (["pass", "fail", "skip"] as const).flatMap((list) =>
      patterns[list].map((pattern) => ({ list, search: new OutputSearch(pattern) })),
    );
  }

  static async create(path: string, patterns: Patterns): Promise<Log> {
    return new Log(await open(path, "w+"), patterns);
  }

  async write(chunk: Buffer): Promise<void> {
    for (const { search } of this.searches) search.write(chunk);
    this.size += chunk.length;
    await this.file.appendFile(chunk);
  }

  /** Call it once the output is complete. */
  async matches(): Promise<Matches> {
    const found: Matches = {};
    for (const { list, search } of this.searches) {
      search.end();
      if (search.matchedAt !== undefined)
        found[list] ??= { pattern: search.pattern, line: await this.lineAt(search.matchedAt) };
    }
    return found;
  }

  async lastLines(): Promise<string[]> {
    const text = (await this.read(this.size - TAIL_BYTES, this.size)).toString().trimEnd();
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
