import type { Worker } from "node:worker_threads";
import type { FileData } from "../model/profile.js";
import type { FoundFile } from "./discover.js";
import type { readFiles } from "./read-file.js";
import type { ReadOptions } from "./reader.js";
import { startThread } from "./start-thread.js";

export interface ThreadRequest {
  files: readonly FoundFile[];
  options: ReadOptions;
}

/** A number is a count of bytes that have been read. */
export type ThreadReply = number | FileData[];

/** Kept for the next files, warmed up. They do not keep the process alive. */
const idle: Worker[] = [];

export const readInThread: typeof readFiles = async (files, options, onProgress) => {
  const worker = idle.pop() ?? startThread("reader-thread.cjs");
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
