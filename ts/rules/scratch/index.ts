import type { Rule } from "../rule.js";
import { fields } from "./fields.js";

export const scratchRules: Rule[] = [fields];
