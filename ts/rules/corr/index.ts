import type { Rule } from "../rule.js";
import { ancestor } from "./ancestor.js";
import { apiUnique } from "./api-unique.js";
import { asyncHasCall } from "./async-has-call.js";
import { positive } from "./positive.js";

export const corrRules: Rule[] = [positive, apiUnique, asyncHasCall, ancestor];
