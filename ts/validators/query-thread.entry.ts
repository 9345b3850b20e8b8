import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../model/errors.js";
import { type Database, rowsOf, type SqlRow, withDatabase } from "../readers/rocpd/database.js";
import type { QueryReply, QueryRequest } from "./queries.js";

/** A read-only connection can still write other files, as VACUUM INTO does. */
const READS = /^\s*(SELECT|WITH|VALUES|PRAGMA)\b/i;
const COMMENTS = /--[^\n]*|\/\*.*?(\*\/|$)/gs;

const port = parentPort!;

function answer(database: Database, { sql, limit }: QueryRequest): QueryReply {
  if (!READS.test(sql.replace(COMMENTS, " ")))
    return { error: "only SELECT, WITH, VALUES and PRAGMA are run" };
  try {
    const rows: SqlRow[] = [];
    for (const row of rowsOf(database, sql)) if (rows.push(row) >= limit) break;
    return { rows };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

withDatabase(workerData, async (database) => {
  for (let reply: QueryReply = { rows: [] }; ; ) {
    port.postMessage(reply);
    const [request] = await once(port, "message");
    reply = answer(database, request);
  }
}).catch((error) => port.postMessage({ error: messageOf(error) } satisfies QueryReply));
