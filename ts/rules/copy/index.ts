import type { Rule } from "../rule.js";

export const copyRules: Rule[] = [];
