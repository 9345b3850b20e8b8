import type { Rule } from "../rule.js";
import { childrenFit } from "./children-fit.js";
import { graphSize } from "./graph-size.js";
import { nesting } from "./nesting.js";
import { validateRules } from "./validate.js";

export const systemRules: Rule[] = [nesting, childrenFit, graphSize, ...validateRules];
