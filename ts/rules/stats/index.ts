import type { Rule } from "../rule.js";

export const statsRules: Rule[] = [];
