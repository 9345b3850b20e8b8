import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { builtFile } from "../ts/assets.js";

export interface Measurement {
  seconds: number;
  cpuSeconds: number;
  /** Of the largest process, if the command starts others. */
  peakBytes: number;
}

export interface Contender {
  command: string[];
  status?: number | undefined;
}

const python = process.env.ROCPROF_CHECK_PYTHON ?? "python3";
const here = builtFile("../bench");
const pytest = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider"];

const NO_TESTS_COLLECTED = 5;

const UPSTREAM_OPTIONS = {
  "--json-input": "pmc_results.json",
  "--pftrace-input": "pmc_results.pftrace",
  "--hsa-input": "pmc_hsa_api_trace.csv",
  "--kernel-input": "pmc_kernel_trace.csv",
  "--counter-input": "pmc_counter_collection.csv",
  "--agent-input": "pmc_agent_info.csv",
};

function loadingWith(...loaders: string[]): (folder: string) => Contender {
  return (folder) => ({ command: [python, join(here, "load.py"), folder, ...loaders] });
}

export const contenders = {
  check: (folder: string): Contender => ({
    command: [process.execPath, builtFile("cli.cjs"), "check", folder],
  }),
  "node alone": (): Contender => ({ command: [process.execPath, "-e", ""] }),
  "touching every byte": (folder: string): Contender => ({
    command: [process.execPath, join(here, "touch.mjs"), folder],
  }),
  "json + csv": loadingWith("stdlib"),
  "orjson + polars": loadingWith("orjson", "polars"),
  orjson: loadingWith("orjson"),
  polars: loadingWith("polars"),
  sqlite3: loadingWith("sqlite3"),
  "pytest --rocprof-dir": (folder: string): Contender => ({
    command: [...pytest, `--rocprof-dir=${folder}`],
  }),
  "pytest alone": (): Contender => ({
    command: [...pytest, "-p", "no:rocprof_check"],
    status: NO_TESTS_COLLECTED,
  }),
  upstream: (folder: string, suite: string): Contender => ({
    command: [
      ...pytest,
      ...["-p", "no:rocprof_check", join(suite, "validate.py")],
      ...Object.entries(UPSTREAM_OPTIONS).map(([option, file]) => `${option}=${join(folder, file)}`),
    ],
  }),
};

export type ContenderName = keyof typeof contenders;

/** Throws unless the command ends as it should: the time of a failure says nothing. */
export function measure({ command, status = 0 }: Contender, emptyFolder: string): Measurement {
  // Loading extra certificates doubles Node's own start-up, which would flatter every ratio to it.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  const output = execFileSync(python, [join(here, "measure.py"), ...command], { cwd: emptyFolder, env });
  const measured: Measurement & { status: number } = JSON.parse(output.toString());
  if (measured.status !== status) throw new Error(`exit status ${measured.status} from ${command.join(" ")}`);
  return measured;
}

/** The median times, and the highest peak. */
export function summarize(measurements: readonly Measurement[]): Measurement {
  const median = (key: keyof Measurement) =>
    measurements.map((one) => one[key]).sort((a, b) => a - b)[measurements.length >> 1]!;
  const peakBytes = Math.max(...measurements.map((one) => one.peakBytes));
  return { seconds: median("seconds"), cpuSeconds: median("cpuSeconds"), peakBytes };
}
