import type { Rule } from "../rule.js";
import { afterLaunch } from "./after-launch.js";
import { ordered } from "./ordered.js";
import { withinProcess } from "./within-process.js";

export const timeRules: Rule[] = [ordered, withinProcess, afterLaunch];
