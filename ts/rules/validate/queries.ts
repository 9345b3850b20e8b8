import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { builtFile } from "../../assets.js";
import { DamagedFile } from "../../readers/reader.js";
import type { SqlRow } from "../../readers/rocpd/database.js";
import { messageOf } from "../../support/errors.js";
import { makeScratchFolder } from "../../support/scratch-folder.js";

export interface QueryRequest {
  sql: string;
  limit: number;
}

export type QueryReply = { rows: SqlRow[] } | { error: string };

/** One query failed; the next may run. */
export class QueryError extends Error {}

/** Runs a user's SQL in a thread of its own, as ending that is the only way to stop a query. */
export class Queries {
  /** A thread that is ended cannot remove its own scratch files. */
  private readonly scratch = makeScratchFolder();
  private worker: Worker | undefined;

  constructor(
    private readonly path: string,
    private readonly seconds: number,
  ) {}

  /** The first rows. Throws `QueryError`, or `DamagedFile` if the database does not open. */
  async rows(sql: string, limit = Number.POSITIVE_INFINITY): Promise<SqlRow[]> {
    const worker = this.worker ?? (await this.open());
    const signal = AbortSignal.timeout(Math.ceil(this.seconds * 1000));
    worker.postMessage({ sql, limit } satisfies QueryRequest);
    const [reply] = (await once(worker, "message", { signal }).catch(async (error) => {
      await this.stop();
      const slow = `it was stopped after ${this.seconds} s; --timeout allows more`;
      throw new QueryError(signal.aborted ? slow : messageOf(error));
    })) as [QueryReply];
    if ("error" in reply) throw new QueryError(reply.error);
    return reply.rows;
  }

  async close(): Promise<void> {
    await this.stop();
    this.scratch.remove();
  }

  private async open(): Promise<Worker> {
    const env = { ...process.env, TMPDIR: this.scratch.path };
    this.worker = new Worker(builtFile("query-thread.cjs"), { workerData: this.path, execArgv: [], env });
    const [reply] = (await once(this.worker, "message")) as [QueryReply];
    if ("error" in reply) throw new DamagedFile(reply.error);
    return this.worker;
  }

  private async stop(): Promise<void> {
    await this.worker?.terminate();
    this.worker = undefined;
  }
}
