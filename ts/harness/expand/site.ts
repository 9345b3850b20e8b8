import { resolve } from "node:path";
import { builtFile } from "../../assets.js";
import type { UserDocument } from "../../engine/config/document.js";
import { type HostFacts, hostFacts, isOff } from "../host.js";
import type { Layout } from "../layout.js";
import type { Dialect } from "../patterns/dialect.js";
import { type Environment, type Preset, presetEnvironment } from "../presets.js";
import { findProgram, trialRun } from "../process/programs.js";
import type { ParsedSpec } from "../spec/schema.js";
import { OWN_OUTPUT, substitute, type Variables } from "../spec/variables.js";

export interface Python {
  executable: string;
  /** Missing if the interpreter does not run. */
  version: string | undefined;
}

export interface Launch {
  prefix: string[];
  labels: string[];
  ranks: number;
}

/** What all the tests of a spec share: the host, the build under test, and the folders. */
export class Site {
  readonly host: HostFacts;
  readonly variables: Variables;
  readonly dialect: Dialect;
  readonly isSanitized: boolean;
  /** What a profiled process needs in a sanitizer build. */
  readonly preload: Environment = {};
  private readonly spec: Pick<ParsedSpec, "build" | "mpi" | "pythons">;
  private readonly binFolders: string[];
  private launcher: string[] | undefined;
  private interpreters: Python[] | undefined;

  constructor(
    readonly document: UserDocument,
    { build, mpi, pythons, host, dialect = "cmake" }: ParsedSpec,
    readonly layout: Layout,
  ) {
    this.dialect = dialect;
    const places = { specDir: () => document.folder, outputRoot: () => layout.outputs };
    this.spec = substitute({ build, mpi, pythons }, [], places, document);
    this.binFolders = this.spec.build.bin.map((folder) => this.path(folder));
    this.host = hostFacts(host, this.binFolders);
    const facts = Object.keys(this.host).map((fact) => [
      `host.${fact}`,
      () => this.host[fact as keyof HostFacts],
    ]);
    this.variables = { ...places, output: () => OWN_OUTPUT, ...Object.fromEntries(facts) };

    const { sanitizer } = this.spec.build;
    this.isSanitized = sanitizer !== undefined;
    if (sanitizer && /address|thread/i.test(sanitizer.type)) {
      if (!sanitizer.library) {
        throw document.error(
          ["build", "sanitizer"],
          `give the library of the ${sanitizer.type} sanitizer, which is preloaded`,
        );
      }
      this.preload.LD_PRELOAD = sanitizer.library.includes("/")
        ? this.path(sanitizer.library)
        : sanitizer.library;
    }
  }

  /** A path in a spec is relative to the spec. */
  path(given: string, base = this.document.folder): string {
    return given.startsWith(OWN_OUTPUT) ? given : resolve(base, given);
  }

  /** A bare name that is not found stays as it is, and fails the test that runs it. */
  program(name: string, firstFolders: readonly string[] = []): string {
    if (name.includes("/")) return this.path(name);
    return findProgram(name, [...firstFolders, ...this.binFolders]) ?? name;
  }

  has(program: string): boolean {
    return findProgram(this.program(program), []) !== undefined;
  }

  /** `rocprof-check` is always this very installation. */
  command([program, ...args]: readonly string[]): string[] {
    return program === "rocprof-check"
      ? [process.execPath, builtFile("cli.cjs"), ...args]
      : [this.program(program!), ...args];
  }

  timeLimit(seconds: number): number {
    return this.isSanitized ? 2 * seconds : seconds;
  }

  preset(preset: Preset | undefined): Environment {
    const { lib, python } = this.spec.build;
    const folders = { lib: lib && this.path(lib), python: python && this.path(python) };
    return preset ? presetEnvironment(preset, this.host.cores, folders) : {};
  }

  pythons(): Python[] {
    this.interpreters ??= this.spec.pythons.map((given) => {
      const executable = this.program(given.executable);
      return {
        executable,
        version: given.version ?? trialRun(executable, ["--version"])?.match(/\d+\.\d+/)?.[0],
      };
    });
    return this.interpreters;
  }

  /** How a test with this `mpi` value is started, if by MPI. */
  launch(wanted: boolean | number): Launch | undefined {
    const { ranks: usual, ranksFlag } = this.spec.mpi;
    const asked = wanted === true ? usual : Number(wanted);
    if (asked === 0 || usual === 0) return undefined;
    this.launcher ??= this.tryLauncher();
    const fits = asked <= this.host.cores;
    const ranks = fits ? asked : 1;
    return {
      prefix: [...this.launcher, ranksFlag, String(ranks)],
      labels: fits ? ["mpi", `parallel-${ranks}`] : [],
      ranks,
    };
  }

  private tryLauncher(): string[] {
    const { launcher, args, ranksFlag, runAsRoot } = this.spec.mpi;
    const program = this.program(launcher);
    const flags: string[] = [];
    const addIfAccepted = (flag: string, ...rest: string[]) => {
      if (trialRun(program, [...flags, flag, ...rest]) !== undefined) flags.push(flag);
    };
    if (runAsRoot ?? !isOff(process.env.ROCPROFSYS_CI_MPI_RUN_AS_ROOT ?? ""))
      addIfAccepted("--allow-run-as-root", "--help");
    addIfAccepted("--oversubscribe", ranksFlag, "1", "true");
    return [program, ...flags, ...args];
  }
}
