import type { Rule } from "../rule.js";
import { externalIsThread } from "./external-is-thread.js";
import { phases } from "./phases.js";
import { retired } from "./retired.js";
import { tablesAgree } from "./tables-agree.js";

export const sdkRules: Rule[] = [phases, externalIsThread, retired, tablesAgree];
