import type { Status } from "../../model/report.js";
import { appliedFamilies, familyOf } from "../summary.js";
import { card, h, headerRow, runName } from "./dom.js";
import type { Scope } from "./entries.js";
import { STATUSES, statusIcon, worstOf } from "./status.js";

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

type Choose = (scope: Scope, family?: string) => void;

function cell(scope: Scope, family: string, choose: Choose): HTMLElement {
  const results = scope.results.filter(({ rule }) => familyOf(rule) === family);
  const status = worstOf(results);
  const label = `${scope.label}, ${family}: ${STATUSES[status].word}`;
  const attributes = { class: `cell ${status}`, title: label, "aria-label": label, tabindex: -1 };
  return h(
    "td",
    {},
    h("button", { ...attributes, click: () => choose(scope, family) }, STATUSES[status].sign),
  );
}

/** The grid is one stop for the Tab key, and the arrow keys move within it. */
function steerByArrows(body: HTMLTableSectionElement): void {
  let stop = body.querySelector("button");
  stop?.setAttribute("tabindex", "0");
  body.addEventListener("focusin", ({ target }) => {
    stop!.tabIndex = -1;
    stop = target as HTMLButtonElement;
    stop.tabIndex = 0;
  });
  body.addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    const row = stop!.closest("tr")!.sectionRowIndex + move[0];
    const column = (stop!.parentElement as HTMLTableCellElement).cellIndex + move[1];
    body.rows[row]?.cells[column]?.querySelector("button")?.focus();
  });
}

/** Runs by rule family. A family that applies to no run is left out. */
export function runGrid(scopes: readonly Scope[], choose: Choose): HTMLElement {
  const results = scopes.flatMap((scope) => scope.results);
  const applied = appliedFamilies(results);
  const families = [...new Set(results.map(({ rule }) => familyOf(rule)))].filter((family) =>
    applied.has(family),
  );
  const rows = scopes.map((scope) => {
    const name = h(
      "button",
      { class: "run", title: scope.name, tabindex: -1, click: () => choose(scope) },
      statusIcon(worstOf(scope.results)),
      runName(scope.label),
    );
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      families.map((family) => cell(scope, family, choose)),
    );
  });
  const body = h("tbody", {}, rows);
  steerByArrows(body);
  const shown: Status[] = ["failed", "warned", "passed", "not-applicable"];
  const legend = shown.map((status) => h("span", {}, statusIcon(status), STATUSES[status].word));
  return card(
    "Runs by rule family",
    h("div", { class: "legend", "aria-hidden": "true" }, legend),
    h("div", { class: "grid" }, h("table", { role: "grid" }, headerRow(["Run", ...families]), body)),
  );
}
