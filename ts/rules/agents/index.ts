import type { Rule } from "../rule.js";

export const agentsRules: Rule[] = [];
