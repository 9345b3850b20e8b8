import { parentPort, workerData } from "node:worker_threads";
import { buffersOf } from "../start-thread.js";
import { scanApart } from "./stretch.js";

scanApart(workerData).then((scanned) => parentPort!.postMessage(scanned, buffersOf(scanned?.tables ?? [])));
