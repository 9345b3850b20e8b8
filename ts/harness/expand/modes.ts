import { join } from "node:path";
import { isOff } from "../host.js";
import { type Environment, settings } from "../presets.js";
import { type DeclarationOf, MODES } from "../spec/schema.js";
import { OWN_OUTPUT } from "../spec/variables.js";
import type { PlannedTest } from "../test-plan.js";
import { type Draft, timeoutSetting } from "./draft.js";

const USUAL_SECONDS = 120;
const RUNTIME_SECONDS = 300;

const KEYS = {
  baseline: "baseline",
  sampling: "sampling",
  "binary-rewrite": "binaryRewrite",
  "binary-rewrite-run": "binaryRewriteRun",
  "runtime-instrument": "runtimeInstrument",
} as const;

export function gpuLabels(needsGpu: boolean, environment: Environment): string[] {
  const isOn = (value: string | undefined) => value !== undefined && !isOff(value);
  const usesRocm = needsGpu && isOn(environment.ROCPROFSYS_USE_ROCM ?? "ON");
  return [
    ...(needsGpu ? ["gpu"] : []),
    ...(usesRocm || isOn(environment.ROCPROFSYS_USE_ROCM) ? ["rocm"] : []),
    ...(usesRocm || isOn(environment.ROCPROFSYS_USE_AMD_SMI) ? ["amd-smi"] : []),
  ];
}

export function expandModes(draft: Draft<DeclarationOf<"modes">>): PlannedTest[] {
  const { site, declared } = draft;
  const { name, args, sampling, binaryRewrite, runtimeInstrument, skipModes } = declared;
  const target = draft.target(declared.target);
  const launch = site.launch(declared.mpi);
  const mpi = launch?.prefix ?? [];
  const given = draft.environment("base");
  const instrument = site.program("rocprof-sys-instrument");
  const listFunctions = ["--print-instrumented", "functions"];
  const rewritten = binaryRewrite.output ? site.path(binaryRewrite.output) : join(OWN_OUTPUT, `${name}.inst`);
  const commands = {
    baseline: [...mpi, target.path, ...args],
    sampling: [...mpi, site.program("rocprof-sys-sample"), ...sampling.args, "--", target.path, ...args],
    "binary-rewrite": [
      instrument,
      "-o",
      rewritten,
      ...listFunctions,
      ...binaryRewrite.args,
      "--",
      target.path,
    ],
    "binary-rewrite-run": [...mpi, site.program("rocprof-sys-run"), "--", rewritten, ...args],
    "runtime-instrument": [
      instrument,
      ...listFunctions,
      ...runtimeInstrument.args,
      "--",
      target.path,
      ...args,
    ],
  };
  const rewriteSeconds = binaryRewrite.timeout ?? USUAL_SECONDS;
  const isWanted = (mode: (typeof MODES)[number]) =>
    !skipModes.includes(mode) && !(mode === "binary-rewrite-run" && skipModes.includes("binary-rewrite"));
  if (!MODES.some(isWanted)) throw draft.error(["skipModes"], "no mode is left");

  return MODES.filter(isWanted).map((mode) => {
    const stage = declared[KEYS[mode]];
    const usual =
      mode === "sampling" ? USUAL_SECONDS : mode === "runtime-instrument" ? RUNTIME_SECONDS : rewriteSeconds;
    const timeout = site.timeLimit(stage.timeout ?? usual);
    const prefix = `${name}-${mode}`.replace(/-run(?=-|$)/g, "");
    const isPreloaded = mode === "sampling" || mode === "binary-rewrite-run";
    const isUnsanitizable = site.isSanitized && (mode === "baseline" || mode === "runtime-instrument");
    const isLaunched = launch && commands[mode][0] === mpi[0];
    const test = draft.plan({
      name: `${name}-${mode}`,
      prefix,
      command: commands[mode],
      rankProgram: isLaunched ? commands[mode][mpi.length] : undefined,
      labels: [
        mode.replace(/-run$/, ""),
        target.label,
        ...gpuLabels(declared.gpu, given),
        ...(launch?.labels ?? []),
      ],
      dependsOn: mode === "binary-rewrite-run" ? [`${name}-binary-rewrite`] : [],
      ...(isUnsanitizable ? { skip: "this is a sanitizer build" } : target.absence),
      environment: {
        ...settings({ DEFAULT_MIN_INSTRUCTIONS: 64 }),
        ...given,
        ...settings({ CI: "ON", ...(!launch && { USE_PID: "OFF" }) }),
        ...draft.outputSettings(prefix),
        ...(isPreloaded && site.preload),
        ...timeoutSetting(timeout),
      },
      hasConfigFile: true,
      timeout,
      patterns: draft.patterns(stage, [KEYS[mode]]),
      serial: true,
      processors: isLaunched ? launch.ranks : 1,
    });
    // Rewriting does not run the target, so what the target needs does not apply.
    const rewriting = { serial: false, processors: 1, requiredFiles: [], workingDirectory: site.layout.root };
    return mode === "binary-rewrite" ? { ...test, ...rewriting } : test;
  });
}
