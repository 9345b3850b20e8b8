// The Node child of the Python package. Its arguments are the descriptors of its two pipes.
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { isWaitingForPython } from "../python/python.js";
import { endWithParent } from "./lifeline.js";
import { findMethod } from "./methods.js";
import { answer } from "./rpc.js";

const HEARTBEAT_MS = 1000;

const [requestFd, replyFd, parentPid] = process.argv.slice(2).map(Number);
const requests = new Socket({ fd: requestFd, readable: true, writable: false });
const replies = new Socket({ fd: replyFd, readable: false, writable: true });

let lastSignOfLife = Date.now();

/** An empty line tells Python that a long request is still making progress. */
function showProgress(): void {
  if (Date.now() - lastSignOfLife < HEARTBEAT_MS) return;
  lastSignOfLife = Date.now();
  replies.write("\n");
}

async function serve(): Promise<void> {
  for await (const line of createInterface({ input: requests })) {
    replies.write(`${await answer(line, findMethod, showProgress)}\n`);
  }
  // A rule may have left a timer or a child behind.
  process.exit();
}

// Exiting from a handler, not at once, lets temporary files be removed.
process.on("SIGTERM", () => process.exit(1));
setInterval(() => isWaitingForPython() && showProgress(), HEARTBEAT_MS / 2).unref();
endWithParent(parentPid!);
serve();
