import type { Dialect } from "../expression/syntax.js";
import { AGENT_CONSTANTS } from "./constants.js";
import type { CatalogueFile } from "./file.js";

const SDK_SIGN = new RegExp(`\\b(?:reduce|select|accumulate)\\(|\\b(?:${AGENT_CONSTANTS.join("|")})\\b`);
const LEGACY_SIGN = /\b(?:sum|avr|min|max)\(\w+,\d+\)|\w\[\d+\]/;

/** Both generations of pseudo-XML use the same file names, so only their content tells them apart. */
export function dialectOf(files: readonly CatalogueFile[]): Dialect {
  if (files.some(({ form }) => form !== "xml")) return "sdk";
  const sections = files.flatMap((file) => file.sections);
  const definitions = files.flatMap(({ rows, globals }) => rows.map((row) => row.definition).concat(globals));
  if (definitions.some(({ isConstant }) => isConstant)) return "sdk";
  const uses = (sign: RegExp) => definitions.filter(({ expression }) => sign.test(expression)).length;
  const [sdk, legacy] = [uses(SDK_SIGN), uses(LEGACY_SIGN)];
  if (sdk !== legacy) return sdk > legacy ? "sdk" : "legacy";
  if (sections.some((tag) => tag.endsWith("_expr")) || files.some(({ included }) => included.length > 0)) {
    return "legacy";
  }
  return sections.includes("common_derived") || files.length > 1 ? "sdk" : "legacy";
}
