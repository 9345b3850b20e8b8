import type { FileData } from "../model/profile.js";
import type { FoundRun } from "./discover.js";
import { assembleProfile, optionsFor, readRun } from "./read-run.js";
import { threadsForRuns } from "./share-out.js";

/**
 * A reader for these runs, to be asked for each in turn. If they are many, threads read the next few
 * while one is being checked, so memory holds only those few.
 */
export function readerOfMany(runs: readonly FoundRun[], threads = threadsForRuns(runs)): typeof readRun {
  if (threads === 0) return readRun;
  const started = new Map<FoundRun, Promise<FileData[]>>();
  let next = 0;
  return async (run, options, onProgress) => {
    const { readInThread } = await import("./threads.js");
    const startMore = () => {
      for (; next < runs.length && started.size < threads; next++) {
        const ahead = runs[next]!;
        const files = readInThread(ahead.files, optionsFor(ahead, options), onProgress);
        // A failure is thrown when its run's turn comes.
        files.catch(() => {});
        started.set(ahead, files);
      }
    };
    startMore();
    if (!started.has(run)) return readRun(run, options, onProgress);
    const files = await started.get(run)!;
    started.delete(run);
    startMore();
    return assembleProfile(run.name, files);
  };
}
