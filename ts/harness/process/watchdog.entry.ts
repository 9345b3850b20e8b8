// Hears "+PID" when a test starts and "-PID" when it is over. However the harness ends, even by SIGKILL, this
// input closes, and the tests that were still running are ended.
import { createInterface } from "node:readline";
import { endProcessTree } from "./groups.js";

const running = new Set<number>();
createInterface({ input: process.stdin })
  .on("line", (line) => {
    if (line.startsWith("+")) running.add(Number(line.slice(1)));
    else running.delete(Number(line.slice(1)));
  })
  .on("close", () => Promise.all([...running].map(endProcessTree)));
