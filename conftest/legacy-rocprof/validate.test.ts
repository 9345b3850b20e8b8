import { fileURLToPath } from "node:url";
import { openRun } from "rocprof-check";
import { describeRun } from "rocprof-check/vitest";
import { expect, test } from "vitest";

// The files here are synthetic. Replace them with your own.
const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const [v2, golden] = [await openRun(here("v2.txt")), await openRun(here("golden.txt"))];
const threads = 4;
const ownKernels = { select: "kernel_dispatch", where: 'not name ~ "^__amd_"' } as const;

describeRun([here("v1"), here("v2.txt")], { config: here("counters.yaml") });

test("a dispatch for each thread", async () => {
  await expect(v2).toMeetExpectations({
    "a-dispatch-for-each-thread": { ...ownKernels, total: `count() == distinct(thread) == ${threads}` },
  });
});

test("the kernels of the golden file", async () => {
  const dispatches = await golden.records("kernel_dispatch");
  const names = dispatches.map(({ name }) => name!).filter((name) => !name.startsWith("__amd_"));
  await expect(v2).toMeetExpectations({
    "golden-kernels": { ...ownKernels, sequence: { name: names }, each: "start < end" },
  });
});
