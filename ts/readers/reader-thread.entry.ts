import { parentPort } from "node:worker_threads";
import type { FileData } from "../model/profile.js";
import { readFiles } from "./read-file.js";
import type { ThreadReply, ThreadRequest } from "./threads.js";

/** The memory of a file's columns, to be handed over rather than copied. */
function buffersOf({ processes }: FileData): ArrayBuffer[] {
  const columns = processes
    .flat()
    .flatMap((table) => [...Object.values(table.columns), table.positions, table.parent?.rows]);
  const arrays = columns.flatMap(
    (column) => column?.chunks.map((chunk) => ("offsets" in chunk ? chunk.offsets : chunk)) ?? [],
  );
  return [...new Set(arrays.flatMap((array) => (array ? [array.buffer as ArrayBuffer] : [])))];
}

const port = parentPort!;

port.on("message", async ({ files, options }: ThreadRequest) => {
  const data = await readFiles(files, options, (bytes) => port.postMessage(bytes satisfies ThreadReply));
  port.postMessage(data satisfies ThreadReply, data.flatMap(buffersOf));
});
