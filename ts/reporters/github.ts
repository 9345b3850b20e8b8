import type { Report } from "../model/report.js";
import { groupResults, type ResultGroup } from "./groups.js";
import { plain } from "./plain.js";
import { formatClosing, formatGroup } from "./text.js";

/** GitHub cuts a long annotation, and the hint comes last. */
const MAX_FINDINGS = 3;

const escapeMessage = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => plain(text).replace(/[%:,]/g, encodeURIComponent);

export function workflowCommand(
  level: "error" | "warning",
  properties: Record<string, string | number | undefined>,
  message: string,
): string {
  const given = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${escapeProperty(String(value))}`);
  return `::${level} ${given.join(",")}::${escapeMessage(message)}`;
}

function annotation(group: ResultGroup, report: Report): string {
  const { rule, findings } = group.result;
  const locations = findings[0]?.locations ?? [];
  const place = locations.find(({ line }) => line !== undefined) ?? locations[0];
  const properties = { file: place?.file, line: place?.line, title: rule };
  const result = { ...group.result, findings: findings.slice(0, MAX_FINDINGS) };
  return workflowCommand(
    group.fails ? "error" : "warning",
    properties,
    formatGroup({ ...group, result }, report),
  );
}

/** Workflow commands. There is one for each rule, not each finding, since a step shows only a few. */
export function formatGithub(report: Report): string {
  const annotations = groupResults(report).map((group) => annotation(group, report));
  return `${[...annotations, formatClosing(report)].join("\n")}\n`;
}
