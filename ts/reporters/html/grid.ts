import type { Status } from "../../model/report.js";
import { worstFirst } from "../../model/status.js";
import { groupBy } from "../../support/group-by.js";
import { showBriefly, showCount } from "../numbers.js";
import { appliedFamilies, familyOf } from "../verdicts.js";
import { card, h, headerRow, reveal, runName } from "./dom.js";
import type { Scope } from "./entries.js";
import { STATUSES, statusIcon, violationsOf, worstOf } from "./status.js";
import { type Go, WHOLE_REPORT } from "./view.js";

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** It counts the violations of the family's worst status only, so that warnings do not pass for errors. */
function cell(scope: Scope, family: string, go: Go): HTMLElement {
  const results = scope.results.filter(({ rule }) => familyOf(rule) === family);
  const status = worstOf(results);
  const { sign, word } = STATUSES[status];
  const amount = violationsOf(results, status);
  const label = `${scope.label}, ${family}: ${word}${amount > 0 ? `, ${showCount(amount, "violation")}` : ""}`;
  const click = () => go({ ...WHOLE_REPORT, run: scope.id, family: amount > 0 ? family : "" });
  const attributes = { class: `cell ${status}`, title: label, "aria-label": label, tabindex: -1, click };
  return h("td", {}, h("button", attributes, sign, amount > 0 && ` ${showBriefly(amount)}`));
}

function row(scope: Scope, families: readonly string[], go: Go): HTMLElement {
  const name = h(
    "button",
    { class: "run", title: scope.name, tabindex: -1, click: () => go({ ...WHOLE_REPORT, run: scope.id }) },
    statusIcon(worstOf(scope.results)),
    runName(scope.label),
  );
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, name),
    families.map((family) => cell(scope, family, go)),
  );
}

/** The worst first, so that they are in view on a narrow screen. One that applies to no run is left out. */
function familiesOf(scopes: readonly Scope[]): string[] {
  const results = scopes.flatMap((scope) => scope.results);
  const applied = appliedFamilies(results);
  return worstFirst(
    groupBy(results, ({ rule }) => familyOf(rule)),
    worstOf,
  )
    .map(([first]) => familyOf(first!.rule))
    .filter((family) => applied.has(family));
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

/** Runs by rule family. */
export class RunGrid {
  readonly element: HTMLElement;
  private readonly box: HTMLElement;
  private readonly head: HTMLElement;
  private readonly rows: Map<Scope, HTMLElement>;

  constructor(scopes: readonly Scope[], go: Go) {
    const families = familiesOf(scopes);
    this.rows = new Map(scopes.map((scope) => [scope, row(scope, families, go)]));
    this.head = headerRow(["Run", ...families.map((family) => h("span", {}, family))]);
    const body = h("tbody", {}, [...this.rows.values()]);
    steerByArrows(body);
    this.box = h(
      "div",
      { class: "grid", style: `--families: ${families.length}` },
      h("table", { role: "grid" }, this.head, body),
    );
    const shown: Status[] = ["failed", "warned", "passed", "not-applicable"];
    const keys = shown.map((status) => h("span", {}, statusIcon(status), STATUSES[status].word));
    const legend = h("div", { class: "legend", "aria-hidden": "true" }, keys);
    this.element = card("Runs by rule family", legend, this.box);
  }

  mark(chosen: Scope): void {
    for (const [scope, row] of this.rows) row.setAttribute("aria-selected", String(scope === chosen));
    reveal(this.rows.get(chosen)!, this.box, this.head.offsetHeight);
  }
}
