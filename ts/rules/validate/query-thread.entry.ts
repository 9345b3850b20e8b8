import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { type Database, quoteName, rowsOf, type SqlRow, withDatabase } from "../../readers/rocpd/database.js";
import { messageOf } from "../../support/errors.js";
import type { QueryReply, QueryRequest } from "./queries.js";

/** A read-only connection can still write other files, as VACUUM INTO does. */
const READS = /^\s*(SELECT|WITH|VALUES|PRAGMA)\b/i;
const COMMENTS = /--[^\n]*|\/\*.*?(\*\/|$)/gs;

/** Python's SQLite takes a name in double quotes for text if no column has it. This build only says so. */
const MEANT_AS_TEXT = /^no such column: "(.*)" - should this be a string literal/s;

const port = parentPort!;

function withTextQuoted(sql: string, text: string): string {
  const literal = `'${text.replaceAll("'", "''")}'`;
  return sql.replace(/'[^']*'|"(?:[^"]|"")*"/g, (token) => (token === quoteName(text) ? literal : token));
}

function answer(database: Database, { sql, limit }: QueryRequest): QueryReply {
  if (!READS.test(sql.replace(COMMENTS, " ")))
    return { error: "only SELECT, WITH, VALUES and PRAGMA are run" };
  try {
    const rows: SqlRow[] = [];
    for (const row of rowsOf(database, sql)) if (rows.push(row) >= limit) break;
    return { rows };
  } catch (error) {
    const text = MEANT_AS_TEXT.exec(messageOf(error))?.[1];
    const mended = text === undefined ? sql : withTextQuoted(sql, text);
    return mended === sql ? { error: messageOf(error) } : answer(database, { sql: mended, limit });
  }
}

withDatabase(workerData, async (database) => {
  for (let reply: QueryReply = { rows: [] }; ; ) {
    port.postMessage(reply);
    const [request] = await once(port, "message");
    reply = answer(database, request);
  }
}).catch((error) => port.postMessage({ error: messageOf(error) } satisfies QueryReply));
