import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../model/errors.js";
import { type Database, rowsOf, type SqlRow, withDatabase } from "../readers/rocpd/database.js";
import type { QueryReply, QueryRequest } from "./queries.js";

const port = parentPort!;

function answer(database: Database, { sql, limit }: QueryRequest): QueryReply {
  try {
    // A read-only connection can still write other files, as VACUUM INTO does.
    database.exec("PRAGMA query_only = ON");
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
