import type { Rule } from "../rule.js";
import { matchRecords } from "./match-records.js";
import { rowConsistent } from "./row-consistent.js";

export const statsRules: Rule[] = [rowConsistent, matchRecords];
