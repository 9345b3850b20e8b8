import type { CounterInput } from "../../counters/evaluate.js";
import { UsageError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";

/** `[XCC=2]` gives dimensions, while `[2]` is part of a legacy name. */
const ASSIGNMENT = /^([^=[]+(?:\[\d+\])?)(?:\[(\w+=\d+(?:,\w+=\d+)*)\])?=([^=]+)$/;

export function parseAssignments(assignments: readonly string[]): Record<string, CounterInput> {
  const entries = assignments.map((assignment): [string, CounterInput] => {
    const [, name, sizes, list] = ASSIGNMENT.exec(assignment.replace(/\s/g, "")) ?? [];
    const values = list?.split(",").map((value) => (value ? Number(value) : Number.NaN));
    if (!name || !values?.every(Number.isFinite)) {
      throw new UsageError(
        `--set ${quote(assignment)}: expected A=5, A=1,2,3 or A[XCC=2,SHADER_ENGINE=2]=1,2,3,4`,
      );
    }
    if (!sizes) return [name, values];
    const pairs = sizes.split(",").map((size) => size.split("="));
    const dimensions = Object.fromEntries(pairs.map(([key, size]) => [key, Number(size)]));
    return [name, { dimensions, values }];
  });
  return Object.fromEntries(entries);
}
