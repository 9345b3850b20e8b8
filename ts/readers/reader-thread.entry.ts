import { parentPort } from "node:worker_threads";
import { readFiles } from "./read-file.js";
import { buffersOf } from "./start-thread.js";
import type { ThreadReply, ThreadRequest } from "./threads.js";

const port = parentPort!;

port.on("message", async ({ files, options }: ThreadRequest) => {
  const data = await readFiles(files, options, (bytes) => port.postMessage(bytes satisfies ThreadReply));
  port.postMessage(data satisfies ThreadReply, buffersOf(data.flatMap((file) => file.processes.flat())));
});
