import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { builtFile } from "../../assets.js";
import type { Report } from "../../model/report.js";
import { escapeMarkup } from "../markup.js";
import { formatText } from "../text.js";
import { verdictWord } from "../verdicts.js";
import { pageData } from "./page-data.js";

/** Without scripts the page is only text, which then names each run and rule of a job this small. */
const MAX_RUNS_IN_FULL = 16;

/** One file that needs no network, and runs no script but the one given. */
export function htmlPage(title: string, body: string, script?: string): string {
  const allowed = script ? `'sha256-${createHash("sha256").update(script).digest("base64")}'` : "'none'";
  const policy = `default-src 'none'; script-src ${allowed}; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · rocprof-check</title>
<link rel="icon" href="data:,">
<style>${readFileSync(builtFile("html-report.css"), "utf8")}</style>
</head>
<body>
${body}${script ? `\n<script>${script}</script>` : ""}
</body>
</html>
`;
}

/**
 * The script replaces the text report, which stays where scripts are blocked, as Jenkins does.
 * The data is gzipped, as the runs of a job repeat each other.
 */
export function formatHtml(report: Report): string {
  const text = formatText(report, { detail: report.runs.length <= MAX_RUNS_IN_FULL ? "verbose" : undefined });
  const body = `<pre id="text-report">${escapeMarkup(text)}</pre>
<script id="report-data" type="application/gzip">${gzipSync(JSON.stringify(pageData(report))).toString("base64")}</script>
<!-- Includes Observable Plot (ISC licence, copyright Observable, Inc.) and D3 (ISC licence, copyright Mike Bostock). -->`;
  return htmlPage(verdictWord(report.ok), body, readFileSync(builtFile("html-report.js"), "utf8"));
}
