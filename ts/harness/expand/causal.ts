import { join } from "node:path";
import { settings } from "../presets.js";
import type { DeclarationOf } from "../spec/schema.js";
import type { PlannedTest } from "../test-plan.js";
import { type Draft, timeoutSetting } from "./draft.js";
import { gpuLabels } from "./modes.js";

const PROFILING_SECONDS = 600;
const VALIDATING_SECONDS = 60;

function isContinuousIntegration(): boolean {
  const { ROCPROFSYS_CI = "", CI = "", GITHUB_RUN_ID } = process.env;
  return /ON|on|1|true|TRUE/.test(ROCPROFSYS_CI) || CI.includes("true") || Boolean(GITHUB_RUN_ID);
}

export function expandCausal(draft: Draft<DeclarationOf<"causal">>): PlannedTest[] {
  const { site, declared } = draft;
  const { name, args, causal, validate } = declared;
  const target = draft.target(declared.target);
  const shared = (test: string, label: string, timeout: number) => ({
    name: test,
    labels: [label, "causal-profiling", target.label, ...gpuLabels(declared.gpu, {})],
    ...target.absence,
    environment: {
      ...site.preset("causal"),
      ...draft.outputSettings(test),
      ...settings({
        CI: "ON",
        USE_PID: "OFF",
        THREAD_POOL_SIZE: 0,
        VERBOSE: 1,
        DL_VERBOSE: 0,
        DEBUG_SETTINGS: 0,
      }),
      ...draft.environment(),
      ...timeoutSetting(timeout),
    },
    hasConfigFile: true,
    timeout,
  });
  const timeout = site.timeLimit(causal.timeout ?? PROFILING_SECONDS);
  const baseline = draft.plan({
    ...shared(`${name}-baseline`, "baseline", timeout),
    command: [target.path, ...args],
  });
  const profiling = draft.plan({
    ...shared(`causal-${name}`, "causal", timeout),
    command: [
      site.program("rocprof-sys-causal"),
      "--reset",
      "-m",
      declared.mode,
      ...causal.args,
      "--",
      target.path,
      ...args,
    ],
    patterns: draft.patterns(causal, ["causal"]),
  });
  const tests = declared.skipBaseline ? [profiling] : [baseline, profiling];
  if (!validate) return tests;

  const namesInput = validate.args.some((arg) => /^(-i|--input)/.test(arg));
  const validation = draft.plan({
    ...shared(`validate-causal-${name}`, "validate-causal", validate.timeout ?? VALIDATING_SECONDS),
    command: site.command([
      "rocprof-check",
      "validate-causal",
      ...(isContinuousIntegration() ? ["--ci"] : []),
      ...validate.args,
      ...(namesInput ? [] : ["-i", join(profiling.folder, "causal", "experiments.json")]),
    ]),
    dependsOn: [profiling.name],
    patterns: draft.patterns(validate, ["validate"]),
  });
  return [...tests, validation];
}
