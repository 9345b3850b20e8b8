import { Worker } from "node:worker_threads";
import { builtFile } from "../assets.js";
import type { FileData } from "../model/file.js";
import type { FoundFile } from "./discover.js";
import type { readFile } from "./read-file.js";
import type { ReadOptions } from "./reader.js";

export interface ThreadRequest {
  file: FoundFile;
  options: ReadOptions;
}

/** A number is a count of bytes that have been read. */
export type ThreadReply = number | FileData;

/** Readers make little garbage that lives, and Node's default nursery would take 48 MB a thread. */
const resourceLimits = { maxYoungGenerationSizeMb: 6 };

/** Kept for the next run, warmed up. They do not keep the process alive. */
const idle: Worker[] = [];

function readerOn(worker: Worker): typeof readFile {
  return (file, options, onProgress) =>
    new Promise<FileData>((resolve, reject) => {
      worker.on("message", (reply: ThreadReply) =>
        typeof reply === "number" ? onProgress?.(reply) : resolve(reply),
      );
      worker.on("error", reject);
      worker.postMessage({ file, options } satisfies ThreadRequest);
    }).finally(() => worker.removeAllListeners("message").removeAllListeners("error"));
}

/** Lends `use` a reader that works in another thread, on one file at a time. */
export async function withThread<T>(use: (reader: typeof readFile) => Promise<T>): Promise<T> {
  // The flags of this process, such as a test runner's loaders, are not for the thread.
  const worker = idle.pop() ?? new Worker(builtFile("reader-thread.cjs"), { execArgv: [], resourceLimits });
  worker.ref();
  const result = await use(readerOn(worker));
  worker.unref();
  idle.push(worker);
  return result;
}
