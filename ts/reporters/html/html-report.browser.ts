import "./report.css";
import type { Report } from "../../model/report.js";
import { fill, h } from "./dom.js";
import { type Scope, scopesOf } from "./entries.js";
import { Findings } from "./findings.js";
import { runGrid } from "./grid.js";
import { masthead } from "./masthead.js";
import { runPanels } from "./run-panels.js";

function embeddedReport(): Promise<Report> {
  const encoded = document.getElementById("report-data")!.textContent!;
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function show(report: Report): void {
  const scopes = scopesOf(report);
  const panels = h("div", { class: "pair" });
  let shown: Scope | undefined;
  const showRun = (scope: Scope | undefined) => {
    if (scope && scope !== shown) fill(panels, runPanels(scope));
    shown = scope;
  };
  showRun(scopes[0]);
  const findings = new Findings(scopes, ({ scope }) => showRun(scope));
  const grid = runGrid(scopes, (scope, family) => {
    findings.narrowTo(scope, family);
    showRun(scope);
  });
  document
    .getElementById("text-report")!
    .replaceWith(masthead(report), h("main", {}, grid, findings.element, panels));
}

embeddedReport().then(show);
