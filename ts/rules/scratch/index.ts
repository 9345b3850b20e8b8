import type { Rule } from "../rule.js";

export const scratchRules: Rule[] = [];
