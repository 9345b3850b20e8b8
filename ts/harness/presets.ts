import { delimiter } from "node:path";

export type Environment = Record<string, string>;

export const SETTING_PREFIX = "ROCPROFSYS_";

/** Settings of rocprof-sys, under their full names. */
export function settings(values: Record<string, string | number>): Environment {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [SETTING_PREFIX + key, String(value)]),
  );
}

const [ON, OFF] = ["ON", "OFF"];
const TRACE_AND_PROFILE = { TRACE: ON, PROFILE: ON };
const BOTH_SAMPLERS = { USE_SAMPLING: ON, USE_PROCESS_SAMPLING: ON };
const PROCESS_SAMPLER = { USE_SAMPLING: OFF, USE_PROCESS_SAMPLING: ON };
const CLOCK_AND_TRIPS = { TIMEMORY_COMPONENTS: "wall_clock,trip_count" };
const WITH_PEAK_RSS = { TIMEMORY_COMPONENTS: "wall_clock,trip_count,peak_rss" };

const PRESETS = {
  base: { ...TRACE_AND_PROFILE, ...BOTH_SAMPLERS, FILE_OUTPUT: ON },
  flat: {
    ...TRACE_AND_PROFILE,
    COUT_OUTPUT: ON,
    FLAT_PROFILE: ON,
    TIMELINE_PROFILE: OFF,
    COLLAPSE_PROCESSES: ON,
    COLLAPSE_THREADS: ON,
    SAMPLING_FREQ: 50,
    ...CLOCK_AND_TRIPS,
  },
  lock: {
    USE_SAMPLING: ON,
    USE_PROCESS_SAMPLING: OFF,
    SAMPLING_FREQ: 750,
    COLLAPSE_THREADS: ON,
    TRACE_THREAD_LOCKS: ON,
    TRACE_THREAD_SPIN_LOCKS: ON,
    TRACE_THREAD_RW_LOCKS: ON,
    COUT_OUTPUT: ON,
    TIMELINE_PROFILE: OFF,
    VERBOSE: 2,
  },
  ompt: { ...TRACE_AND_PROFILE, USE_OMPT: ON, ...WITH_PEAK_RSS },
  perfetto: {
    TRACE: ON,
    PROFILE: OFF,
    ...BOTH_SAMPLERS,
    PERFETTO_BACKEND: "inprocess",
    PERFETTO_FILL_POLICY: "ring_buffer",
  },
  timemory: { TRACE: OFF, PROFILE: ON, ...BOTH_SAMPLERS, ...WITH_PEAK_RSS },
  causal: { FILE_OUTPUT: ON, CAUSAL_RANDOM_SEED: 1342342 },
  python: { ...TRACE_AND_PROFILE, ...PROCESS_SAMPLER, TREE_OUTPUT: OFF, USE_PID: OFF, ...CLOCK_AND_TRIPS },
  attach: {
    ...TRACE_AND_PROFILE,
    ...PROCESS_SAMPLER,
    USE_OMPT: ON,
    USE_KOKKOSP: ON,
    USE_PID: OFF,
    ...CLOCK_AND_TRIPS,
  },
  rccl: {
    ...TRACE_AND_PROFILE,
    ...PROCESS_SAMPLER,
    USE_RCCLP: ON,
    USE_PID: OFF,
    ROCM_DOMAINS: "hip_runtime_api,kernel_dispatch,memory_copy",
  },
  window: { ...TRACE_AND_PROFILE, USE_SAMPLING: OFF, USE_PROCESS_SAMPLING: OFF, FILE_OUTPUT: ON, VERBOSE: 2 },
};

export type Preset = keyof typeof PRESETS;

export const PRESET_NAMES = Object.keys(PRESETS) as Preset[];

const OPEN_MP = { OMP_PROC_BIND: "spread", OMP_PLACES: "threads", OMP_NUM_THREADS: "2" };

export function presetEnvironment(
  preset: Preset,
  cores: number,
  folders: { lib?: string | undefined; python?: string | undefined },
): Environment {
  const environment = settings({ ...PRESETS[preset], TIME_OUTPUT: OFF });
  if (preset === "attach") environment.OMP_NUM_THREADS = String(cores);
  else if (preset !== "lock" && preset !== "python") Object.assign(environment, OPEN_MP);
  if (folders.lib) {
    // An empty entry would stand for the working directory.
    environment.LD_LIBRARY_PATH = [folders.lib, process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter);
  }
  if (preset === "python" && folders.python) environment.PYTHONPATH = folders.python;
  return environment;
}
