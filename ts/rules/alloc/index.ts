import type { Rule } from "../rule.js";

export const allocRules: Rule[] = [];
