import { join } from "node:path";
import type { DeclarationOf } from "../spec/schema.js";
import { OWN_OUTPUT } from "../spec/variables.js";
import type { PlannedTest } from "../test-plan.js";
import type { Draft } from "./draft.js";

const USUAL_SECONDS = 120;

export function expandCommand(draft: Draft<DeclarationOf<"command">>): PlannedTest[] {
  const { site, declared } = draft;
  const { name, command, preset } = declared;
  if (!command[0]) throw draft.error(["command", 0], "the program has no name");
  const launch = site.launch(declared.mpi);
  const words = site.command(command);
  return [
    draft.plan({
      name,
      command: [...(launch?.prefix ?? []), ...words],
      rankProgram: launch && words[0],
      labels: [...(declared.gpu ? ["gpu"] : []), ...(launch?.labels ?? [])],
      environment: { ...(preset && draft.outputSettings(name)), ...draft.environment() },
      // rocprofv3 and rocprofv2 write to the working directory unless told otherwise.
      workingDirectory: OWN_OUTPUT,
      timeout: site.timeLimit(declared.timeout ?? USUAL_SECONDS),
      patterns: draft.patterns(declared),
      processors: launch?.ranks ?? 1,
      check: draft.check(declared.check, { name, folder: join(site.layout.outputs, name) }),
    }),
  ];
}
