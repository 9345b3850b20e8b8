import { type Environment, SETTING_PREFIX, settings } from "./presets.js";

/** rocprof-sys reads these before it opens its config file. */
const STAYS_IN_ENVIRONMENT =
  /ROCPROFSYS_(CI|CI_TIMEOUT|MODE|USE_MPIP|DEBUG_[A-Z_]+|FORCE_ROCPROFILER_INIT|DEFAULT_MIN_INSTRUCTIONS|MONOCHROME|VERBOSE)=/;

const LAST_SAMPLED_CPU = 3;

export interface ConfigFile {
  path: string;
  text: string;
  /** The test's own settings in it that a variable of ours overrides. */
  overridden: string[];
}

/** Moves the settings of rocprof-sys out of an environment and into a config file. */
export function splitConfig(
  whole: Environment,
  path: string,
  cores: number,
): { environment: Environment; config: ConfigFile } {
  const entries = Object.entries(whole);
  const moves = ([key, value]: [string, string]) =>
    key.startsWith(SETTING_PREFIX) && !STAYS_IN_ENVIRONMENT.test(`${key}=${value}`);
  const moved = entries.filter(moves);
  const defaults = settings({
    CI: "ON",
    VERBOSE: 1,
    DL_VERBOSE: 1,
    SAMPLING_FREQ: 300,
    SAMPLING_DELAY: 0.05,
    SAMPLING_CPUS: `0-${Math.min(cores - 1, LAST_SAMPLED_CPU)}`,
    SAMPLING_GPUS: "$env:HIP_VISIBLE_DEVICES",
  });
  const lines = [
    "# Defaults",
    ...Object.entries(defaults).map(([key, value]) => `${key} = ${value}`),
    "# This test",
    ...moved.map(([key, value]) => `${key}=${value}`),
  ];
  const overridden = moved
    .filter(([key, value]) => (process.env[key] ?? value) !== value)
    .map(([key]) => key);
  return {
    environment: {
      ...Object.fromEntries(entries.filter((entry) => !moves(entry))),
      ...settings({ CONFIG_FILE: path, DEBUG_SETTINGS: whole.ROCPROFSYS_DEBUG_SETTINGS ?? 1 }),
    },
    config: { path, text: `${lines.join("\n")}\n`, overridden },
  };
}
