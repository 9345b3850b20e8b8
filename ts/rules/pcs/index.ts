import type { Rule } from "../rule.js";
import { arbiter } from "./arbiter.js";
import { decoded } from "./decoded.js";
import { dispatchResolves } from "./dispatch-resolves.js";
import { hardwareIds } from "./hardware-ids.js";
import { instructionClass } from "./instruction-class.js";
import { waveCount } from "./wave-count.js";

export const pcsRules: Rule[] = [
  decoded,
  dispatchResolves,
  hardwareIds,
  waveCount,
  instructionClass,
  arbiter,
];
