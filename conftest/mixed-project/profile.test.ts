import { describeRun } from "rocprof-check/vitest";

// Replace the folder with that of your own run, here and in pytest.ini.
describeRun(new URL("../../fixtures/samples/good", import.meta.url), {
  name: "profile",
  config: new URL("rocprof-check.yaml", import.meta.url),
});
