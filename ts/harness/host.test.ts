import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../testing/environment.js";
import { hostFacts } from "./host.js";

afterEach(() => vi.unstubAllEnvs());

test("facts are read from /etc and /proc", () => {
  const root = scratchFolder({
    "etc/os-release": 'NAME="Ubuntu"\nVERSION_ID="22.04"\nID_LIKE=debian\nID=ubuntu\n',
    "proc/sys/kernel/perf_event_paranoid": "-1\n",
    "proc/self/status": "CapPrm:\t000001ffffffffff\nCapEff:\t0000004000000000\n",
  });
  expect(hostFacts({ gpu: false }, [], root)).toMatchObject({
    osRelease: "ubuntu-22.04",
    perfEventParanoid: -1,
    capSysAdmin: false,
    capPerfmon: true,
  });
  const admin = scratchFolder({ "proc/self/status": "CapEff:\t0000000000200000\n" });
  expect(hostFacts({ gpu: false }, [], admin)).toMatchObject({
    perfEventParanoid: 4,
    capSysAdmin: true,
    capPerfmon: false,
  });
});

test.each([
  [1, 1, 128, 63],
  [5, 7, 128, 63],
  [9, 12, 256, 100],
])(
  "%i cores give %i test threads, %i at most, and %i iterations",
  (cores, testThreads, maxThreads, causalIterations) => {
    expect(hostFacts({ cores, gpu: false })).toMatchObject({ testThreads, maxThreads, causalIterations });
  },
);

test.each([
  ["echo GPU 0", "", true],
  ["echo GPU 0", "OFF", false],
  ["exit 1", "", false],
  ["echo ERROR >&2", "", false],
  ["echo ERROR", "", false],
])("amd-smi doing `%s` with ROCPROFSYS_CI_GPU=%s: %s", (script, wanted, hasGpu) => {
  const bin = scratchFolder({ "amd-smi": `#!/bin/sh\n${script}\n` });
  chmodSync(join(bin, "amd-smi"), 0o755);
  vi.stubEnv("ROCPROFSYS_CI_GPU", wanted);
  expect(hostFacts({}, [bin]).gpu).toBe(hasGpu);
});

test("without amd-smi there is no GPU", () => {
  vi.stubEnv("PATH", "");
  vi.stubEnv("ROCM_PATH", scratchFolder());
  expect(hostFacts().gpu).toBe(false);
});
