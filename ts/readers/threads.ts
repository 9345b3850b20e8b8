import { Worker } from "node:worker_threads";
import { builtFile } from "../assets.js";
import type { FileData } from "../model/profile.js";
import type { FoundFile } from "./discover.js";
import type { readFiles } from "./read-file.js";
import type { ReadOptions } from "./reader.js";

export interface ThreadRequest {
  files: readonly FoundFile[];
  options: ReadOptions;
}

/** A number is a count of bytes that have been read. */
export type ThreadReply = number | FileData[];

/** Readers make little garbage that lives, and Node's default nursery would take 48 MB a thread. */
const resourceLimits = { maxYoungGenerationSizeMb: 6 };

/** Kept for the next files, warmed up. They do not keep the process alive. */
const idle: Worker[] = [];

export const readInThread: typeof readFiles = async (files, options, onProgress) => {
  // The flags of this process, such as a test runner's loaders, are not for the thread.
  const worker = idle.pop() ?? new Worker(builtFile("reader-thread.cjs"), { execArgv: [], resourceLimits });
  worker.ref();
  const data = await new Promise<FileData[]>((resolve, reject) => {
    worker.on("message", (reply: ThreadReply) =>
      typeof reply === "number" ? onProgress?.(reply) : resolve(reply),
    );
    worker.on("error", reject);
    worker.postMessage({ files, options } satisfies ThreadRequest);
  });
  worker.removeAllListeners("message").removeAllListeners("error").unref();
  idle.push(worker);
  return data;
};
