import type { Rule } from "../rule.js";
import { allZero } from "./all-zero.js";
import { definitions } from "./definitions.js";
import { dispatchUnique } from "./dispatch-unique.js";
import { finite } from "./finite.js";
import { matchDispatch } from "./match-dispatch.js";
import { references } from "./references.js";

export const countersRules: Rule[] = [
  definitions,
  references,
  finite,
  allZero,
  dispatchUnique,
  matchDispatch,
];
