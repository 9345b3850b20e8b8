import type { Rule } from "../rule.js";
import { lintRules } from "./lint.js";
import { runRules } from "./runs/index.js";
import { spmRules } from "./spm.js";

export const catalogueRules: Rule[] = [...runRules, ...lintRules, ...spmRules];
