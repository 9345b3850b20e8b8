import { MAX_EXAMPLES } from "../../model/problem.js";
import { familyOf } from "../summary.js";
import { findingDetail } from "./detail.js";
import { card, fill, h, note, runName } from "./dom.js";
import { type Entry, entriesOf, type Scope } from "./entries.js";
import { statusIcon } from "./status.js";
import { showNumber } from "./units.js";

/** More than this would make typing in the search box slow. */
const MAX_LISTED = 500;
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 8,
  PageUp: -8,
  Home: -Infinity,
  End: Infinity,
};

function choice(label: string, all: string, options: [value: string, text: string][]): HTMLSelectElement {
  const items = [["", all], ...options].map(([value, text]) => h("option", { value }, text));
  return h("select", { "aria-label": label }, items);
}

function searchedText({ scope, result, finding }: Entry): string {
  return [scope.name, result.rule, finding.message, ...finding.locations.map(({ file }) => file)]
    .join("\n")
    .toLowerCase();
}

/** The list of findings with its filters, beside the one that is selected. */
export class Findings {
  readonly element: HTMLElement;
  private readonly entries: Entry[];
  private readonly search = h("input", {
    type: "search",
    placeholder: "Search findings",
    "aria-label": "Search",
  });
  private readonly severity = choice("Severity", "Any severity", [
    ["error", "Errors"],
    ["warning", "Warnings"],
  ]);
  private readonly family: HTMLSelectElement;
  private readonly run: HTMLSelectElement;
  private readonly tally = h("span", { class: "note", role: "status" });
  private readonly list = h("ul", { class: "list", role: "listbox", tabindex: 0, "aria-label": "Findings" });
  private readonly detail = h("div", { class: "detail" });
  private listed: Entry[] = [];
  private selected = -1;

  constructor(
    private readonly scopes: readonly Scope[],
    private readonly onSelect: (entry: Entry) => void,
  ) {
    this.entries = entriesOf(scopes);
    const families = new Set(this.entries.map(({ result }) => familyOf(result.rule)));
    this.family = choice(
      "Rule family",
      "Any rule family",
      [...families].map((family) => [family, family]),
    );
    this.run = choice(
      "Run",
      "Any run",
      scopes.map(({ label }, index) => [String(index), label]),
    );
    this.run.hidden = scopes.length < 2;
    const filters = [this.search, this.severity, this.family, this.run];
    const clear = () => {
      for (const filter of filters) filter.value = "";
      this.refresh();
    };
    this.list.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (step === undefined || this.listed.length === 0) return;
      event.preventDefault();
      this.select(Math.max(0, Math.min(this.listed.length - 1, this.selected + step)));
      this.list.children[this.selected]!.scrollIntoView({ block: "nearest" });
    });
    this.element = card(
      "Findings",
      this.tally,
      h(
        "div",
        { class: "filters", input: () => this.refresh() },
        filters,
        h("button", { class: "plain", click: clear }, "Clear"),
      ),
      h("div", { class: "panes" }, this.list, this.detail),
    );
    this.element.hidden = this.entries.length === 0;
    this.refresh();
  }

  /** Lists the findings of one run, and of one family if that has any there. */
  narrowTo(scope: Scope, family = ""): void {
    const hasAny = scope.results.some(
      ({ rule, findings }) => familyOf(rule) === family && findings.length > 0,
    );
    this.search.value = "";
    this.severity.value = "";
    this.family.value = hasAny ? family : "";
    this.run.value = String(this.scopes.indexOf(scope));
    this.refresh();
  }

  private matching(): Entry[] {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const [severity, family, run] = [this.severity.value, this.family.value, this.run.value];
    return this.entries.filter(
      (entry) =>
        (!severity || entry.finding.severity === severity) &&
        (!family || familyOf(entry.result.rule) === family) &&
        (!run || entry.scope === this.scopes[Number(run)]) &&
        words.every((word) => searchedText(entry).includes(word)),
    );
  }

  private refresh(): void {
    const previous = this.listed[this.selected];
    const matching = this.matching();
    this.listed = matching.slice(0, MAX_LISTED);
    const cut = matching.length > MAX_LISTED ? `; the first ${MAX_LISTED} are listed` : "";
    const isSample = matching.some(({ result }) => result.findings.length >= MAX_EXAMPLES);
    const kept = isSample ? `; a rule keeps the first ${MAX_EXAMPLES} of a run` : "";
    this.tally.textContent = `${showNumber(matching.length)} of ${showNumber(this.entries.length)}${cut}${kept}`;
    fill(
      this.list,
      this.listed.map((entry, index) => this.item(entry, index)),
    );
    this.list.scrollTop = 0;
    this.select(Math.max(0, this.listed.indexOf(previous!)));
  }

  private item({ status, result, scope, finding }: Entry, index: number): HTMLElement {
    return h(
      "li",
      { id: `finding-${index}`, role: "option", "aria-selected": "false", click: () => this.select(index) },
      statusIcon(status),
      h("strong", {}, result.rule),
      this.scopes.length > 1 && runName(scope.label),
      h("span", { class: "message" }, finding.message),
    );
  }

  private select(index: number): void {
    const entry = this.listed[index];
    this.list.children[this.selected]?.setAttribute("aria-selected", "false");
    this.list.children[index]?.setAttribute("aria-selected", "true");
    this.list.setAttribute("aria-activedescendant", entry ? `finding-${index}` : "");
    this.selected = index;
    fill(this.detail, entry ? findingDetail(entry) : [note("No finding matches these filters.")]);
    if (entry) this.onSelect(entry);
  }
}
