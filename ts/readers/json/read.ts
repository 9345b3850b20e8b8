import type { TableData } from "../../model/table.js";
import { MAX_PROCESSES } from "../../support/limits.js";
import { DamagedFile, type Reading, tooMany } from "../reader.js";
import { ProcessReader } from "./process.js";
import { OPEN_ARRAY, OPEN_OBJECT } from "./scanner.js";
import { type JsonStream, withJson } from "./stream.js";

export const ROOT_KEY = "rocprofiler-sdk-tool";

/** The keys that show a top-level object to be a process itself, as test fixtures hold it. */
const PROCESS_KEYS = ["metadata", "agents", "strings", "buffer_records", "callback_records"];

async function readProcess(json: JsonStream, pointer: string, reading: Reading): Promise<TableData[]> {
  const process = new ProcessReader(json, pointer, reading);
  if ((await json.peek()) === OPEN_OBJECT) await json.members((key) => process.read(key));
  else await json.skip();
  return process.finish();
}

export function readResults(reading: Reading): Promise<TableData[][]> {
  return withJson(reading, async (json) => {
    const processes: TableData[][] = [];
    const bare = new ProcessReader(json, "", reading);
    let isBare = false;
    const keepProcess = async (pointer: string) => {
      if (processes.length === MAX_PROCESSES)
        throw tooMany(MAX_PROCESSES, "processes in one file", { pointer });
      processes.push(await readProcess(json, pointer, reading));
    };
    await json.members(async (key) => {
      if (key !== ROOT_KEY) {
        isBare ||= PROCESS_KEYS.includes(key);
        await bare.read(key);
      } else if ((await json.peek()) === OPEN_ARRAY) {
        await json.items((index) => keepProcess(`/${ROOT_KEY}/${index}`));
      } else {
        await keepProcess(`/${ROOT_KEY}`);
      }
    });
    if (processes.length > 0) return processes;
    if (isBare) return [bare.finish()];
    throw new DamagedFile(`malformed: there is no process under the root key "${ROOT_KEY}"`, { offset: 0 });
  });
}
