import type { Rule } from "../rule.js";

export const countersRules: Rule[] = [];
