import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type GenerateOptions, generateRun } from "../fixtures/index.js";
import { corpusFile } from "./grow.js";

export interface Input {
  description: string;
  /** Fills the folder. */
  write(folder: string): void;
  /** The exit status that `check` must give. */
  status?: number;
}

const generated = (description: string, options: GenerateOptions): Input => ({
  description,
  write: (folder) => generateRun(folder, options),
});

/** 1,600 kernels with 8 counters each are 10 MB of JSON, CSV and Perfetto. */
const usual = (times: number) => ({ kernels: 1600 * times, counters: 8 });

function unpackBig(folder: string): void {
  execFileSync("tar", ["-xf", corpusFile("writer/big.tar.xz"), "-C", folder, "--strip-components=1"]);
}

export const USUAL_INPUTS: Record<string, Input> = {
  small: generated("6 kernels in three formats", {}),
  big: { description: "551,647 HSA calls, from rocprofv3's own writers", write: unpackBig },
  "1x": generated("1,600 kernels with 8 counters", usual(1)),
  "10x": generated("ten times that", usual(10)),
  "100x": generated("a hundred times that", usual(100)),
};

export const HUGE_INPUTS: Record<string, Input> = {
  json: generated("one JSON file", { kernels: 1_000_000, counters: 8, formats: ["json"] }),
  perfetto: generated("one Perfetto trace", { kernels: 750_000, counters: 8, formats: ["perfetto"] }),
  csv: generated("one counter CSV of 72 million rows", {
    kernels: 1_000_000,
    counters: 72,
    instances: 1,
    formats: ["csv"],
    domains: ["counter_collection"],
    era: "6.2",
    shortNames: true,
    pid: 77,
  }),
  rocpd: generated("one rocpd database", { ...usual(100), formats: ["rocpd"] }),
  "all-wrong": {
    ...generated("100x with every call and kernel changed in the CSV", {
      ...usual(100),
      edit({ hipCalls, hsaCalls, dispatches }, format) {
        if (format === "csv")
          for (const record of [...hipCalls, ...hsaCalls, ...dispatches]) record.end += 1n;
      },
    }),
    status: 1,
  },
  "1000-runs": {
    description: "1,000 runs of 1 MB in one folder",
    write(folder) {
      for (let rank = 0; rank < 1000; rank++) {
        generateRun(folder, { ...usual(0.1), seed: rank, pid: 4100 + rank, prefix: `rank${rank}` });
      }
    },
  },
};

/** Writes the input unless it is there from last time. */
export function prepare(folder: string, input: Input): { bytes: number } {
  if (!existsSync(folder)) {
    const partial = `${folder}.partial`;
    rmSync(partial, { recursive: true, force: true });
    mkdirSync(partial, { recursive: true });
    input.write(partial);
    renameSync(partial, folder);
  }
  return { bytes: readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) };
}
