import type { Rule } from "../rule.js";
import { lintRules } from "./lint.js";
import { spmRules } from "./spm.js";

export const catalogueRules: Rule[] = [...lintRules, ...spmRules];
