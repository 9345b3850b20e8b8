import type { Rule } from "../rule.js";
import { messageResolves } from "./message-resolves.js";

export const markerRules: Rule[] = [messageResolves];
