import type { Rule } from "../rule.js";

export const systemRules: Rule[] = [];
