import "./report.css";
import "./print.css";
import { card, fill, h } from "./dom.js";
import { type Scope, scopesOf } from "./entries.js";
import { Findings } from "./findings.js";
import { RunGrid } from "./grid.js";
import { masthead } from "./masthead.js";
import type { PageData } from "./page-data.js";
import { runPanels } from "./run-panels.js";
import { atAGlance } from "./usable.js";
import { Navigation, type View } from "./view.js";

function embeddedData(): Promise<PageData> {
  const encoded = document.getElementById("report-data")!.textContent!;
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function start(data: PageData): void {
  const { report, descriptions } = data;
  const scopes = scopesOf(report);
  const navigation = new Navigation(show);
  const grid = new RunGrid(scopes, navigation.go);
  const findings = new Findings(scopes, descriptions, navigation.go);
  const panels = h("div", { class: "panels" });
  let shown: Scope | undefined;

  function show(view: View): void {
    const selected = findings.show(view);
    const scope = scopes.find(({ id }) => id === view.run) ?? selected?.scope ?? scopes[0];
    if (!scope || scope === shown) return;
    shown = scope;
    if (scopes.length > 1) grid.mark(scope);
    fill(panels, runPanels(scope, data));
  }

  const glance = atAGlance(report, scopes, navigation.go);
  const usable = glance.length > 0 && card("What can be used", undefined, ...glance);
  const main = h("main", {}, usable, grid.element, findings.element, panels);
  // A copy that was saved from the browser has what was drawn then in place of the text.
  document
    .querySelector("#text-report, #report")!
    .replaceWith(h("div", { id: "report" }, masthead(report), main));
  navigation.followAddress();
}

embeddedData().then(start);
