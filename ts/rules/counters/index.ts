import type { Rule } from "../rule.js";
import { allZero } from "./all-zero.js";
import { available } from "./available.js";
import { definitions } from "./definitions.js";
import { derived } from "./derived.js";
import { dispatchUnique } from "./dispatch-unique.js";
import { finite } from "./finite.js";
import { matchDispatch } from "./match-dispatch.js";
import { references } from "./references.js";
import { requested } from "./requested.js";
import { waveCycles } from "./wave-cycles.js";
import { waves } from "./waves.js";

export const countersRules: Rule[] = [
  definitions,
  references,
  finite,
  allZero,
  dispatchUnique,
  matchDispatch,
  available,
  requested,
  derived,
  waves,
  waveCycles,
];
