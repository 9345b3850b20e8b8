import { Worker } from "node:worker_threads";

// Python starts this process as the leader of a group, so the signal also reaches what rules have started.
const WATCH = `
const { workerData: parentPid } = require("node:worker_threads");
setInterval(() => process.ppid === parentPid || process.kill(-process.pid, "SIGKILL"), 250);
`;

/** Watches from a thread, which still works while a rule keeps the main one in an endless loop. */
export function endWithParent(parentPid: number): void {
  new Worker(WATCH, { eval: true, workerData: parentPid }).unref();
}
