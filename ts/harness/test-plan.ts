import type { CheckOptions } from "../engine/options.js";
import type { ConfigFile } from "./config-file.js";
import type { Dialect } from "./patterns/dialect.js";
import type { Environment } from "./presets.js";

/** Regular expressions. One match in a list is enough, except in `passAll`. */
export interface Patterns {
  pass: string[];
  fail: string[];
  skip: string[];
  passAll?: string[];
  /** By default, `cmake`. */
  dialect?: Dialect;
}

/** One expanded test: all that will be done, with every path absolute. */
export interface PlannedTest {
  name: string;
  labels: string[];
  dependsOn: string[];
  /** Why it is left out, if it is. */
  skip?: string | undefined;
  /** The program that it tests, if it is left out because that does not exist. @internal */
  missingTarget?: string | undefined;
  /** Empty if it only checks output. */
  command: string[];
  /** The program that an MPI launcher starts, whose absence the launcher would turn into an exit code. @internal */
  rankProgram?: string | undefined;
  /** Added to the environment of this process. */
  environment: Environment;
  config?: ConfigFile | undefined;
  workingDirectory: string;
  /** For its output. */
  folder: string;
  /** Seconds. */
  timeout: number;
  patterns: Patterns;
  /** What in its patterns may not mean what was intended. */
  warnings?: string[];
  willFail: boolean;
  requiredFiles: string[];
  serial: boolean;
  processors: number;
  check?: { paths: string[]; options: CheckOptions } | undefined;
}
