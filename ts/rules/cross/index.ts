import type { Rule } from "../rule.js";
import { perfettoComplete } from "./perfetto-complete.js";
import { perfettoCounters } from "./perfetto-counters.js";
import { records } from "./records.js";
import { sameRun } from "./same-run.js";

export const crossRules: Rule[] = [sameRun, records, perfettoCounters, perfettoComplete];
