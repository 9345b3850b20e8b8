import type { Rule } from "../rule.js";

export const runRules: Rule[] = [];
