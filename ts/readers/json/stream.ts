import { type ByteWindow, withWindow } from "../byte-window.js";
import { DamagedFile, type Reading } from "../reader.js";
import { noteBadUtf8, textStart } from "../text-bytes.js";
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  JsonScanner,
  type JsonValue,
  OPEN_ARRAY,
  OPEN_OBJECT,
  OUT_OF_BYTES,
} from "./scanner.js";

/** Walks a JSON file of any size: the outer levels asynchronously, each record in one synchronous step. */
export class JsonStream {
  readonly scanner: JsonScanner;

  constructor(
    private readonly window: ByteWindow,
    private readonly reading: Reading,
  ) {
    this.scanner = new JsonScanner(window);
    this.scanner.pos = textStart(window);
  }

  /** Runs `step`, again from the same place for as long as it runs out of bytes. */
  async attempt<T>(step: (scanner: JsonScanner) => T): Promise<T> {
    for (;;) {
      const start = this.scanner.pos;
      try {
        return step(this.scanner);
      } catch (error) {
        await this.recover(error, start);
      }
    }
  }

  /** The first byte of the next value. */
  peek(): Promise<number> {
    return this.attempt((scanner) => scanner.peek() || scanner.fail("a value"));
  }

  /** The next value, whole. For the small parts of a file. */
  value(unwanted?: readonly string[]): Promise<JsonValue> {
    return this.attempt((scanner) => scanner.value(0, unwanted));
  }

  /** `visit` must consume the member's value. */
  async members(visit: (key: string) => Promise<unknown>): Promise<void> {
    let more = await this.attempt((scanner) => scanner.open(OPEN_OBJECT));
    while (more) {
      await visit(await this.attempt((scanner) => scanner.key()));
      more = await this.attempt((scanner) => scanner.more(CLOSE_OBJECT));
    }
  }

  /** For an array of large items. `visit` must consume the item. */
  async items(visit: (index: number) => Promise<unknown>): Promise<void> {
    let more = await this.attempt((scanner) => scanner.open(OPEN_ARRAY));
    for (let index = 0; more; index++) {
      await visit(index);
      more = await this.attempt((scanner) => scanner.more(CLOSE_ARRAY));
    }
  }

  /** For an array of many small items. `scan` may run twice on an item; `keep` runs once, after it. */
  async records(scan: (scanner: JsonScanner) => void, keep: (index: number) => void): Promise<void> {
    const { scanner } = this;
    const progress = { index: 0, start: 0 };
    if (!(await this.attempt(() => scanner.open(OPEN_ARRAY)))) return;
    for (;;) {
      try {
        return scanRecords(scanner, progress, scan, keep);
      } catch (error) {
        await this.recover(error, progress.start);
      }
    }
  }

  /** Passes a value of any size, and says whether it held anything. */
  async skip(depth = 0): Promise<boolean> {
    const byte = await this.peek();
    let isFilled = byte !== OPEN_ARRAY && byte !== OPEN_OBJECT;
    this.scanner.limitNesting(depth);
    if (byte === OPEN_OBJECT) {
      await this.members(async () => {
        isFilled = (await this.skip(depth + 1)) || isFilled;
      });
    } else if (byte === OPEN_ARRAY) {
      await this.records(
        (scanner) => scanner.skip(depth + 1),
        () => {
          isFilled = true;
        },
      );
    } else {
      await this.attempt((scanner) => scanner.skip());
    }
    return isFilled;
  }

  /** Passes white space, and says whether the file ends there. */
  async isAtEnd(): Promise<boolean> {
    const { scanner, window } = this;
    for (scanner.peek(); scanner.pos >= window.end && !window.finished; scanner.peek())
      await this.slide(scanner.pos);
    return scanner.pos >= window.end;
  }

  async finish(): Promise<void> {
    if (!(await this.isAtEnd())) this.scanner.fail("the end of the file");
    noteBadUtf8(this.window, this.window.end, this.reading);
  }

  private async recover(error: unknown, start: number): Promise<void> {
    const { window } = this;
    if (error !== OUT_OF_BYTES) throw error;
    if (window.finished) {
      throw new DamagedFile("truncated: the JSON ends in the middle of a value", {
        offset: window.base + window.end,
      });
    }
    await this.slide(start);
  }

  private slide(from: number): Promise<void> {
    noteBadUtf8(this.window, from, this.reading);
    return this.scanner.slide(from);
  }
}

function scanRecords(
  scanner: JsonScanner,
  progress: { index: number; start: number },
  scan: (scanner: JsonScanner) => void,
  keep: (index: number) => void,
): void {
  for (let more = true; more; ) {
    progress.start = scanner.pos;
    scan(scanner);
    more = scanner.more(CLOSE_ARRAY);
    keep(progress.index++);
  }
}

/** Gives `visit` each item of an array of small items. */
export function eachValue(json: JsonStream, visit: (item: JsonValue, index: number) => void): Promise<void> {
  let item: JsonValue = null;
  return json.records(
    (scanner) => {
      item = scanner.value();
    },
    (index) => visit(item, index),
  );
}

/** Gives `walk` the file's one top-level value to consume, then checks that nothing follows it. */
export function withJson<T>(reading: Reading, walk: (json: JsonStream) => Promise<T>): Promise<T> {
  return withWindow(reading, async (window) => {
    const json = new JsonStream(window, reading);
    const result = await walk(json);
    await json.finish();
    return result;
  });
}
