import type { Report } from "../model/report.js";
import { groupResults, type ResultGroup } from "./groups.js";
import { plain } from "./plain.js";
import { formatClosing, formatGroup } from "./text.js";

/** GitHub cuts a long annotation, and the hint comes last. */
const MAX_FINDINGS = 3;

const escapeMessage = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => plain(text).replace(/[%:,]/g, encodeURIComponent);

function annotation(group: ResultGroup, report: Report): string {
  const { rule, findings } = group.result;
  const locations = findings[0]?.locations ?? [];
  const place = locations.find(({ line }) => line !== undefined) ?? locations[0];
  const properties = Object.entries({ file: place?.file, line: place?.line, title: rule })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${escapeProperty(String(value))}`);
  const result = { ...group.result, findings: findings.slice(0, MAX_FINDINGS) };
  const message = escapeMessage(formatGroup({ ...group, result }, report));
  return `::${group.fails ? "error" : "warning"} ${properties.join(",")}::${message}`;
}

/** Workflow commands. There is one for each rule, not each finding, since a step shows only a few. */
export function formatGithub(report: Report): string {
  const annotations = groupResults(report).map((group) => annotation(group, report));
  return `${[...annotations, formatClosing(report)].join("\n")}\n`;
}
