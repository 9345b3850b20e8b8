import type { Rule } from "../rule.js";
import { references } from "./references.js";

export const runRules: Rule[] = [references];
