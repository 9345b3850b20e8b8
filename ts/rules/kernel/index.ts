import type { Rule } from "../rule.js";
import { dispatchUnique } from "./dispatch-unique.js";
import { hostFunctions } from "./host-functions.js";
import { ids } from "./ids.js";
import { launchesDispatched } from "./launches-dispatched.js";
import { overlap } from "./overlap.js";
import { renameResolves } from "./rename-resolves.js";
import { symbolResolves } from "./symbol-resolves.js";

export const kernelRules: Rule[] = [
  ids,
  symbolResolves,
  hostFunctions,
  dispatchUnique,
  renameResolves,
  overlap,
  launchesDispatched,
];
