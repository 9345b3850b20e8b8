import type { Rule } from "../rule.js";

export const markerRules: Rule[] = [];
