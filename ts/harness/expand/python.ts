import { settings } from "../presets.js";
import type { DeclarationOf } from "../spec/schema.js";
import type { PlannedTest } from "../test-plan.js";
import { type Draft, timeoutSetting } from "./draft.js";
import { gpuLabels } from "./modes.js";
import type { Python } from "./site.js";

const USUAL_SECONDS = 120;

export function expandPython(
  draft: Draft<DeclarationOf<"python">>,
  { executable, version }: Python,
): PlannedTest[] {
  const { site, declared } = draft;
  const { name, args, profileArgs, standalone, command } = declared;
  const unused = {
    profileArgs: (command || standalone) && profileArgs.length > 0,
    args: command && args.length > 0,
    standalone: command && standalone,
  };
  for (const [key, isUnused] of Object.entries(unused)) {
    if (isUnused) throw draft.error([key], `it has no effect with ${command ? "command" : "standalone"}`);
  }
  const file = site.path(declared.file);
  const timeout = site.timeLimit(declared.timeout ?? USUAL_SECONDS);
  const tag = version ?? "unknown";
  const labels = ["python", `python-${tag}`];
  const plan = (suffix: string, words: string[]) => {
    const prefix = `${name}${suffix}/${tag}`;
    return draft.plan({
      name: `${name}-${tag}${suffix}`,
      prefix,
      command: words,
      labels: [
        ...labels,
        ...(command ? labels.map((label) => `${label}-check`) : []),
        ...gpuLabels(declared.gpu, {}),
      ],
      ...(version === undefined && { skip: `${executable} does not run`, missingTarget: executable }),
      environment: {
        ...draft.environment("python"),
        ...(command
          ? settings({ OUTPUT_PREFIX: `${prefix}/` })
          : { ...settings({ CI: "ON" }), ...draft.outputSettings(prefix) }),
        ...timeoutSetting(timeout),
      },
      timeout,
      patterns: draft.patterns(declared),
      requiredFiles: [file],
    });
  };
  if (command) return [plan("", site.command([...command, file]))];
  if (standalone) return [plan("", [executable, file, ...args])];
  const profiler = [executable, "-m", "rocprofsys", ...profileArgs];
  return [
    plan("", [...profiler, "--", file, ...args]),
    plan("-annotated", [...profiler, "--annotate-trace", "--", file, ...args]),
  ];
}
