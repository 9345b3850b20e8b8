import type { Location } from "../../model/location.js";
import type { Severity } from "../../model/report.js";
import type { RuleFinding } from "../errors.js";

export type SpmCheck = "descriptor" | "files" | "segments" | "timestamps" | "no-data";

export function spmFinding(
  check: SpmCheck,
  message: string,
  at: Location,
  severity: Severity = "error",
): RuleFinding {
  return { rule: `spm/${check}`, severity, message, locations: [at] };
}

export function isError({ severity }: RuleFinding): boolean {
  return severity === "error";
}
