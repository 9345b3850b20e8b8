import { ExpressionError } from "../../../counters/errors.js";
import { compute, single, type Values } from "../../../counters/expression/compute.js";
import { nodesOf } from "../../../counters/expression/syntax.js";
import type { ProfileFile } from "../../../model/file.js";
import { traitsOf } from "../../../model/format.js";
import { count } from "../../../support/wording.js";
import type { DispatchValues } from "../shared/dispatch-values.js";
import { SumProgram } from "./from-sums.js";
import { CannotRecompute, type GpuCounters, type Recipe } from "./recipe.js";

/** Doubles that are added in another order differ in their last bits. */
const RELATIVE_TOLERANCE = 1e-9;
/** Half the last of the six decimals that text formats print. */
const PRINTED_ROUNDING = 5e-7;

/** Says how the current dispatch's value differs from the recomputed one, if it does. */
export type Judge = () => { reported: string; expected: number | string } | undefined;

function isNear(a: number, b: number, slack: number): boolean {
  return Math.abs(a - b) <= slack + RELATIVE_TOLERANCE * Math.max(Math.abs(a), Math.abs(b));
}

/** How far a derived value in this file can be from what the profiler computed. */
function roundingOf(file: ProfileFile, value: number): number {
  return traitsOf(file).truncatesCounters && Number.isInteger(value) ? 1 : PRINTED_ROUNDING;
}

export function judgeSums(slot: number, recipe: Recipe, gpu: GpuCounters, dispatch: DispatchValues): Judge {
  const { sums, names, table } = dispatch;
  const program = new SumProgram(recipe, gpu, dispatch);
  const rounded = recipe.inputs.filter((name) => gpu.definition(name)?.kind === "derived");
  if (
    traitsOf(table.file).truncatesCounters === "instances" &&
    !(program.isSingle && rounded.every((name) => gpu.isSingle(name)))
  ) {
    throw new CannotRecompute("ROCm 6.2 cut each instance's value to an integer");
  }
  const roundedSlots = rounded.map((name) => names.indexOf(name));
  return () => {
    const reported = sums[slot]!;
    const expected = program.run();
    if (isNear(reported, expected, PRINTED_ROUNDING)) return undefined;
    // Derived inputs were rounded too: see how far each can move the result.
    let slack = roundingOf(table.file, reported);
    for (const input of roundedSlots) {
      const printed = sums[input]!;
      sums[input] = printed + roundingOf(table.file, printed);
      const above = Math.abs(program.run() - expected);
      sums[input] = printed - roundingOf(table.file, printed);
      slack += Math.max(above, Math.abs(program.run() - expected));
      sums[input] = printed;
    }
    return isNear(reported, expected, slack) ? undefined : { reported: `is ${reported}`, expected };
  };
}

export function judgeInstances(slot: number, recipe: Recipe, { instances, names }: DispatchValues): Judge {
  const nodes = [...recipe.steps.values()].flatMap((tree) => nodesOf(tree));
  const placed = nodes.find(
    (node) => node.type === "select" || (node.type === "reduce" && node.dimensions.length > 0),
  );
  if (placed)
    throw new CannotRecompute(`${placed.text} needs each value's position, which the output does not keep`);
  const known = new Map<string, Values>();
  for (const [name, value] of recipe.constants) known.set(name, single(value));
  for (const name of recipe.inputs) known.set(name, { values: instances[names.indexOf(name)]! });
  const environment = { dialect: recipe.dialect, lookUp: (key: string) => known.get(key) };
  const reported = instances[slot]!;
  return () => {
    try {
      for (const [name, tree] of recipe.steps) known.set(name, compute(tree, environment));
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      return { reported: "has a value", expected: `none: ${error.message}` };
    }
    const expected = known.get(names[slot]!)!.values;
    if (expected.length !== reported.length) {
      return { reported: `has ${count(reported.length, "value")}`, expected: expected.length };
    }
    const at = reported.findIndex((value, index) => !isNear(value, expected[index]!, 0));
    if (at < 0) return undefined;
    const instance = reported.length > 1 ? `instance ${at} ` : "";
    return { reported: `${instance}is ${reported[at]}`, expected: expected[at]! };
  };
}
