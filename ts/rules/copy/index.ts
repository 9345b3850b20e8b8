import type { Rule } from "../rule.js";
import { directionAgents } from "./direction-agents.js";

export const copyRules: Rule[] = [directionAgents];
