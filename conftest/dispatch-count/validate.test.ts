import { describeSpec } from "rocprof-check/vitest";

await describeSpec(new URL("spec.yaml", import.meta.url));
