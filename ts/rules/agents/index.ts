import type { Rule } from "../rule.js";
import { logicalIds } from "./logical-ids.js";
import { references } from "./references.js";
import { typeResources } from "./type-resources.js";

export const agentsRules: Rule[] = [logicalIds, typeResources, references];
