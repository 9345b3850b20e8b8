import type { Rule } from "../rule.js";

export const catalogueRules: Rule[] = [];
