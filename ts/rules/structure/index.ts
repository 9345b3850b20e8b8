import type { Rule } from "../rule.js";
import { csvShape } from "./csv-shape.js";
import { encoding } from "./encoding.js";
import { hasRecords } from "./has-records.js";
import { kindOperation } from "./kind-operation.js";
import { processThread } from "./process-thread.js";
import { readable } from "./readable.js";
import { recordFields } from "./record-fields.js";
import { references } from "./references.js";
import { sections } from "./sections.js";

export const structureRules: Rule[] = [
  readable,
  hasRecords,
  encoding,
  sections,
  recordFields,
  csvShape,
  kindOperation,
  processThread,
  references,
];
