import type { ProfileFile } from "../../../model/file.js";
import { traitsOf } from "../../../model/format.js";
import type { Violation } from "../../rule.js";
import { WRAPPED } from "../../shared/counter-values.js";
import { isNamedIn } from "./bind.js";
import { LIFE } from "./laws/life.js";
import { blockOf, type CounterName } from "./names.js";
import { BUILT_IN_LAWS } from "./options.js";

/** They subtract counters of different blocks, which need not agree. */
const DIFFERENCES = /^(VFETCHINSTS|VWRITEINSTS|LDSINSTS|FLAT\w+INSTS|LDSBANKCONFLICT)$/;

/** False for what may be a team's own derived counter, whose formula could give anything. */
export function isWellKnown(name: CounterName): boolean {
  const isOfHardware = blockOf(name) !== undefined && (name.instance !== "" || /_sum$/i.test(name.text));
  return isOfHardware || isNamedIn(BUILT_IN_LAWS, name) || isNamedIn(LIFE, name);
}

/** What is wrong with a value that is negative, wrapped, or not whole where it should be. */
export function faultOfCount(
  name: CounterName,
  value: number,
  isKnown: boolean,
  file: ProfileFile,
): Violation {
  if (value >= WRAPPED)
    return { message: `the value is ${value}, a negative number that lost its sign`, severity: "warning" };
  if (value < 0) {
    const isCertain = isKnown && !DIFFERENCES.test(name.family);
    return {
      message: `the value is ${value}, and no count is below 0`,
      severity: isCertain ? "error" : "warning",
    };
  }
  // Whatever joins passes may have averaged them.
  const { mixesPasses, averagesPasses } = traitsOf(file);
  const isCertain = isKnown && !mixesPasses && !averagesPasses;
  return {
    message: `the value is ${value}, and events are counted whole`,
    severity: isCertain ? "error" : "warning",
  };
}
