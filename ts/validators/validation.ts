import type { Format } from "../model/format.js";
import { describePlace, type Location, type Place } from "../model/location.js";
import { Profile } from "../model/profile.js";
import { readFile } from "../readers/read-file.js";
import type { ReadOptions } from "../readers/reader.js";

export interface ValidationFailure {
  message: string;
  locations: Location[];
}

/** A validator's verdict, with what its command prints and exits with. */
export interface Validation {
  ok: boolean;
  exitCode: number;
  /** How many expectations there were. */
  examined: number;
  failures: ValidationFailure[];
  /** Lines, without their endings. */
  stdout: string[];
  stderr: string[];
}

/** What upstream's scripts exit with when they raise an exception. */
export const CANNOT_JUDGE = 1;

/** A validation in the making. */
export class Transcript {
  examined = 0;
  readonly failures: ValidationFailure[] = [];
  readonly stdout: string[] = [];
  readonly stderr: string[] = [];

  get ok(): boolean {
    return this.failures.length === 0;
  }

  fail(message: string, ...locations: Location[]): void {
    this.failures.push({ message, locations });
  }

  /** Ends the validation of a file that cannot be judged. */
  refuse(file: string, message: string, place: Place = {}): Validation {
    const where = describePlace(place);
    this.stderr.push(`${file}: ${message}${where && ` (${where})`}`);
    this.fail(message, { file, ...place });
    return this.finish(CANNOT_JUDGE);
  }

  finish(failureCode: number): Validation {
    const { ok, examined, failures, stdout, stderr } = this;
    return { ok, exitCode: ok ? 0 : failureCode, examined, failures, stdout, stderr };
  }
}

/** Reads a file as this format, whatever it is called, and has `judge` look at it unless it is damaged. */
export async function judgeFiles(
  paths: readonly string[],
  format: Format,
  options: ReadOptions,
  judge: (profile: Profile, transcript: Transcript) => Validation,
): Promise<Validation> {
  const transcript = new Transcript();
  const files = [];
  for (const path of paths) {
    const file = await readFile({ path, name: path, format, bytes: 0 }, options);
    const damage = file.problems.damaged?.examples[0];
    if (damage) return transcript.refuse(path, damage.message, damage.place);
    files.push(file);
  }
  return judge(new Profile("", files), transcript);
}
