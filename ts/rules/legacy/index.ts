import type { Rule } from "../rule.js";
import { countersComplete } from "./counters-complete.js";
import { duration } from "./duration.js";
import { hostTimes } from "./host-times.js";
import { nonNegative } from "./non-negative.js";

export const legacyRules: Rule[] = [nonNegative, countersComplete, duration, hostTimes];
