import { existsSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { messageOf, type UsageError } from "../../support/errors.js";
import type { KeyPath } from "../../support/mistake.js";
import { splitConfig } from "../config-file.js";
import { ABORT_PATTERN, ABORT_PLACEHOLDER } from "../patterns/abort.js";
import {
  compilePattern,
  type Dialect,
  dialectWarning,
  literalPattern,
  separatePatterns,
} from "../patterns/dialect.js";
import { matches } from "../patterns/search.js";
import { type Environment, type Preset, settings } from "../presets.js";
import { reasonToLeaveOut } from "../spec/conditions.js";
import type { CheckDeclaration, Declaration, Stage } from "../spec/schema.js";
import { OWN_OUTPUT, substituteInExpectations } from "../spec/variables.js";
import type { Patterns, PlannedTest } from "../test-plan.js";
import type { Site } from "./site.js";

/** What a kind of test decides. The rest comes from the keys that all kinds have. */
type Sketch = Pick<PlannedTest, "name" | "command" | "timeout"> &
  Partial<Omit<PlannedTest, "folder" | "config">> & {
    /** Its folder under the output root; by default, its name. */
    prefix?: string;
    hasConfigFile?: boolean;
  };

/** One entry of a spec while it is expanded into tests. */
export class Draft<Declared extends Declaration = Declaration> {
  constructor(
    readonly site: Site,
    readonly declared: Declared,
    private readonly place: KeyPath,
  ) {}

  get dialect(): Dialect {
    return this.declared.dialect ?? this.site.dialect;
  }

  error(keys: KeyPath, problem: string): UsageError {
    return this.site.document.error([...this.place, ...keys], problem);
  }

  /** As in CMake, an environment given without a preset replaces the usual one. */
  environment(usual?: Preset): Environment {
    const { preset, environment = {} } = this.declared;
    const isReplaced = Object.keys(environment).length > 0;
    return { ...this.site.preset(preset ?? (isReplaced ? undefined : usual)), ...environment };
  }

  outputSettings(prefix: string): Environment {
    return settings({ OUTPUT_PATH: this.site.layout.outputs, OUTPUT_PREFIX: `${prefix}/` });
  }

  /** The program under test, its label, and what leaves its tests out if it does not exist. */
  target(given: string) {
    const path = this.site.program(given, [this.site.document.folder]);
    const exists = isAbsolute(path) && existsSync(path);
    const absence = exists ? {} : { skip: `its target ${path} was not found`, missingTarget: path };
    return { path, label: basename(given), absence };
  }

  patterns(stage: Omit<Stage, "timeout">, keys: KeyPath = []): Patterns {
    const { dialect } = this;
    const compile = (key: keyof typeof stage) =>
      separatePatterns(stage[key], dialect).map((pattern) => {
        const whole = pattern.replaceAll(ABORT_PLACEHOLDER, ABORT_PATTERN);
        try {
          compilePattern(whole, dialect);
        } catch (error) {
          throw this.error([...keys, key], messageOf(error));
        }
        return whole;
      });
    const [pass, passAll, fail, skip] = [
      compile("pass"),
      compile("passAll"),
      compile("fail"),
      compile("skip"),
    ];
    const patterns = {
      pass,
      fail,
      skip,
      ...(passAll.length > 0 && { passAll }),
      ...(dialect !== "cmake" && { dialect }),
    };
    if (!this.declared.abortPattern) return patterns;
    if (fail.length === 0) return { ...patterns, fail: [`(${ABORT_PATTERN})`] };
    if (pass.length + passAll.length > 0 && !fail.some((pattern) => matches(ABORT_PATTERN, pattern))) {
      const remedy = `end it with |${ABORT_PLACEHOLDER}, or set abortPattern: false`;
      throw this.error(
        [...keys, "fail"],
        `a pass pattern hides the exit code, so an abort would pass; ${remedy}`,
      );
    }
    return patterns;
  }

  /** How the output of a test is checked. */
  check(
    given: CheckDeclaration | false,
    { name, folder }: Pick<PlannedTest, "name" | "folder">,
  ): PlannedTest["check"] {
    if (!given) return undefined;
    const { site } = this;
    const { log, paths = log ? [] : ["."], config, expect, ...rest } = given;
    const variables = { ...site.variables, output: () => folder };
    const options = {
      ...rest,
      ...(config && { config: site.path(config) }),
      ...(expect && {
        expect: substituteInExpectations(
          expect,
          [...this.place, "check", "expect"],
          variables,
          site.document,
        ),
      }),
    };
    const files = paths
      .map((path) => path.replaceAll(OWN_OUTPUT, () => folder))
      .map((path) => site.path(path, folder));
    return { paths: log ? [site.layout.log(name), ...files] : files, options };
  }

  plan({ prefix, hasConfigFile, ...sketch }: Sketch): PlannedTest {
    const { site, declared } = this;
    const folder = join(site.layout.outputs, prefix ?? sketch.name);
    const own = (text: string) => text.replaceAll(OWN_OUTPUT, () => folder);
    const ownPattern = (text: string) => text.replaceAll(OWN_OUTPUT, () => literalPattern(folder));
    const environment = Object.fromEntries(
      Object.entries(sketch.environment ?? {}).map(([key, value]) => [key, own(value)]),
    );
    const broken =
      hasConfigFile &&
      Object.keys(environment).find((key) => /^ROCPROFSYS_.*\n/.test(`${key}=${environment[key]}`));
    if (broken) throw this.error(["environment", broken], "a setting cannot have more than one line");
    const { pass, passAll, fail, skip, dialect } = sketch.patterns ?? { pass: [], fail: [], skip: [] };
    const warnings = dialect
      ? []
      : [pass, passAll ?? [], fail, skip].flat().flatMap((pattern) => dialectWarning(pattern) ?? []);
    const leftOut = reasonToLeaveOut(declared, site.host, (name) => site.has(name));
    const workingDirectory = declared.workingDirectory ?? sketch.workingDirectory ?? site.layout.root;
    return {
      name: sketch.name,
      labels: [...new Set([...(sketch.labels ?? []), ...declared.labels])],
      dependsOn: [...(sketch.dependsOn ?? []), ...declared.dependsOn],
      skip: leftOut ?? sketch.skip,
      missingTarget: leftOut ? undefined : sketch.missingTarget,
      command: sketch.command.map(own),
      rankProgram: sketch.rankProgram && own(sketch.rankProgram),
      ...(hasConfigFile
        ? splitConfig(environment, site.layout.config(sketch.name), site.host.cores)
        : { environment }),
      workingDirectory: own(site.path(workingDirectory)),
      folder,
      timeout: sketch.timeout,
      patterns: {
        pass: pass.map(ownPattern),
        fail: fail.map(ownPattern),
        skip: skip.map(ownPattern),
        ...(passAll && { passAll: passAll.map(ownPattern) }),
        ...(dialect && { dialect }),
      },
      ...(warnings.length > 0 && { warnings }),
      willFail: sketch.willFail ?? declared.willFail,
      requiredFiles: [...(sketch.requiredFiles ?? []), ...declared.requiredFiles].map((file) =>
        own(site.path(file)),
      ),
      serial: declared.serial ?? sketch.serial ?? false,
      processors: declared.processors ?? sketch.processors ?? 1,
      check: sketch.check,
    };
  }
}

/** rocprof-sys reads it as a whole number of seconds. */
export function timeoutSetting(seconds: number): Environment {
  return settings({ CI_TIMEOUT: Math.ceil(seconds) });
}
