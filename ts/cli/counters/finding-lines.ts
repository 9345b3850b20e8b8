import type { RuleFinding } from "../../counter-tools/check-files.js";
import { describeLocation } from "../../model/location.js";

/** `file:line:` first, as editors and CI logs link it. */
export function findingLines({ rule, severity, message, locations }: RuleFinding): string[] {
  const [first, ...others] = locations.map((at) =>
    at.line ? `${at.file}:${at.line}` : describeLocation(at),
  );
  return [`${first}: ${severity}: ${message} [${rule}]`, ...others.map((place) => `  see also ${place}`)];
}
