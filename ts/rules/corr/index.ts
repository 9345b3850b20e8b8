import type { Rule } from "../rule.js";

export const corrRules: Rule[] = [];
