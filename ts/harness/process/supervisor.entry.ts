// Starts the tests' programs, times them and stores their output. No program exists that this process does not
// know of, and however the harness ends, even by SIGKILL, the channel closes and all are ended.
import { execute } from "./execute.js";
import type { Answer, Request } from "./supervisor.js";

const running = new Map<number, AbortController>();

process.on("message", async ({ id, execution }: Request) => {
  if (!execution) return running.get(id)?.abort();
  if (!process.connected) return;
  // Sending fails only when nobody is left to tell.
  const tell = (answer: Omit<Answer, "id">) => process.send!({ id, ...answer }, () => {});
  const stop = new AbortController();
  running.set(id, stop);
  await execute(execution, stop.signal, (pid) => tell({ pid })).then(
    (ending) => tell({ ending }),
    (error: NodeJS.ErrnoException) => tell({ error: { ...error, message: error.message } }),
  );
  running.delete(id);
});

function stopAll(): void {
  for (const stop of running.values()) stop.abort();
}

process.on("disconnect", stopAll);
// A batch system sends this to every process of a job.
process.on("SIGTERM", stopAll);
