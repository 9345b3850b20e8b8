import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { findProgram, trialRun } from "./process/programs.js";

/** What a spec can use, and skip on. */
export interface HostFacts {
  /** Such as `ubuntu-22.04`. */
  osRelease: string;
  cores: number;
  /** 1.5 times the cores, at most 12. */
  testThreads: number;
  /** The limit that rocprof-sys is built with. */
  maxThreads: number;
  /** (`maxThreads` - 1) / 2, at most 100. */
  causalIterations: number;
  /** 4 if it cannot be read. */
  perfEventParanoid: number;
  capSysAdmin: boolean;
  capPerfmon: boolean;
  /** `amd-smi` is asked when this is first read. */
  readonly gpu: boolean;
}

export type GivenFacts = { [Fact in keyof HostFacts]?: HostFacts[Fact] | undefined };

const CAPABILITY_BITS = { sysAdmin: 21n, perfmon: 38n };

/** Whether CMake would take this text for false. */
export function isOff(value: string): boolean {
  return /^(0|off|no|false|n|)$/i.test(value);
}

function hasGpu(binFolders: readonly string[]): boolean {
  if (isOff(process.env.ROCPROFSYS_CI_GPU || "ON")) return false;
  const smi = findProgram("amd-smi", [...binFolders, join(process.env.ROCM_PATH || "/opt/rocm", "bin")]);
  const output = smi && trialRun(smi, []);
  return output !== undefined && !output.includes("ERROR");
}

/** `root` is where /etc and /proc are. */
export function hostFacts(given: GivenFacts = {}, binFolders: readonly string[] = [], root = "/"): HostFacts {
  const field = (file: string, pattern: RegExp) => {
    try {
      return pattern.exec(readFileSync(join(root, file), "utf8"))?.[1];
    } catch {
      return undefined;
    }
  };
  const release = ["ID", "VERSION_ID"].map((key) =>
    field("etc/os-release", new RegExp(`^${key}=["']?([\\w.-]+)`, "m")),
  );
  const capabilities = BigInt(`0x${field("proc/self/status", /^CapEff:\s*([0-9a-f]+)/m) ?? 0}`);
  const has = (bit: bigint) => ((capabilities >> bit) & 1n) === 1n;
  const cores = given.cores ?? availableParallelism();
  const maxThreads = given.maxThreads ?? Math.max(128, 2 ** Math.ceil(Math.log2(16 * cores)));
  let gpu = given.gpu;
  return {
    osRelease: given.osRelease ?? (release.filter(Boolean).join("-") || process.platform),
    cores,
    testThreads: given.testThreads ?? Math.min(12, Math.floor(cores * 1.5)),
    maxThreads,
    causalIterations: given.causalIterations ?? Math.min(100, Math.floor((maxThreads - 1) / 2)),
    perfEventParanoid:
      given.perfEventParanoid ?? Number(field("proc/sys/kernel/perf_event_paranoid", /^(-?\d+)/) ?? 4),
    capSysAdmin: given.capSysAdmin ?? has(CAPABILITY_BITS.sysAdmin),
    capPerfmon: given.capPerfmon ?? has(CAPABILITY_BITS.perfmon),
    get gpu() {
      gpu ??= hasGpu(binFolders);
      return gpu;
    },
  };
}
