import type { Rule } from "../rule.js";

export const pcsRules: Rule[] = [];
