import { agentsRules } from "./agents/index.js";
import { allocRules } from "./alloc/index.js";
import { catalogueRules } from "./catalogue/index.js";
import { copyRules } from "./copy/index.js";
import { corrRules } from "./corr/index.js";
import { countersRules } from "./counters/index.js";
import { crossRules } from "./cross/index.js";
import { kernelRules } from "./kernel/index.js";
import { legacyRules } from "./legacy/index.js";
import { markerRules } from "./marker/index.js";
import { pcsRules } from "./pcs/index.js";
import type { Rule } from "./rule.js";
import { scratchRules } from "./scratch/index.js";
import { sdkRules } from "./sdk/index.js";
import { statsRules } from "./stats/index.js";
import { structureRules } from "./structure/index.js";
import { systemRules } from "./system/index.js";
import { timeRules } from "./time/index.js";

/** In the order of the report. */
export const BUILT_IN_RULES: readonly Rule[] = [
  ...structureRules,
  ...agentsRules,
  ...timeRules,
  ...corrRules,
  ...markerRules,
  ...kernelRules,
  ...copyRules,
  ...allocRules,
  ...scratchRules,
  ...countersRules,
  ...catalogueRules,
  ...statsRules,
  ...crossRules,
  ...pcsRules,
  ...sdkRules,
  ...legacyRules,
  ...systemRules,
];
