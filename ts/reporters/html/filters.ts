import { ASPECT_LABELS } from "../../model/aspects.js";
import { wholeCells } from "../../model/describe.js";
import { familyOf } from "../verdicts.js";
import { h } from "./dom.js";
import type { Entry, Judgement, Scope } from "./entries.js";
import { type Go, type View, WHOLE_REPORT } from "./view.js";

type Filter = Exclude<keyof View, "finding">;

function choice(label: string, options: [value: string, text: string][]): HTMLSelectElement {
  const all = [["", `Any ${label.toLowerCase()}`], ...options];
  const items = all.map(([value, text]) => h("option", { value }, text));
  return h("select", { "aria-label": label, hidden: options.length === 0 }, items);
}

/** The search box and the lists beside it, and what they let through. */
export class Filters {
  readonly element: HTMLElement;
  private readonly controls: Record<Filter, HTMLInputElement | HTMLSelectElement>;
  private words: string[] = [];

  constructor(scopes: readonly Scope[], judgements: readonly Judgement[], go: Go) {
    const families = new Set(judgements.map(({ result }) => familyOf(result.rule)));
    const hasAspects = judgements.some(({ result }) => result.undermines);
    this.controls = {
      search: h("input", {
        type: "search",
        placeholder: "Search findings and kernels",
        "aria-label": "Search",
      }),
      severity: choice("Severity", [
        ["error", "Errors"],
        ["warning", "Warnings"],
      ]),
      aspect: choice("Aspect", hasAspects ? Object.entries(ASPECT_LABELS) : []),
      family: choice(
        "Rule family",
        [...families].sort().map((family) => [family, family]),
      ),
      run: choice("Run", scopes.length > 1 ? scopes.map(({ id, label }) => [id, label]) : []),
    };
    for (const [name, control] of Object.entries(this.controls))
      control.addEventListener("input", () =>
        go({ [name]: control.value }, name === "search" ? name : undefined),
      );
    const clear = h("button", { class: "plain", click: () => go(WHOLE_REPORT) }, "Clear");
    this.element = h("div", { class: "filters" }, Object.values(this.controls), clear);
  }

  /** A choice that this report does not offer, as in the address of another, is no filter. */
  set(view: View): void {
    for (const [name, control] of Object.entries(this.controls)) {
      if (control.value !== view[name as Filter]) control.value = view[name as Filter];
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.selectedIndex = 0;
    }
    this.words = view.search.toLowerCase().split(/\s+/).filter(Boolean);
  }

  get isSearching(): boolean {
    return this.words.length > 0;
  }

  /** For paper, which shows no controls. */
  describe(): string {
    return Object.values(this.controls)
      .filter(({ value }) => value)
      .map((control) =>
        control instanceof HTMLSelectElement ? control.selectedOptions[0]!.text : `"${control.value}"`,
      )
      .join(", ");
  }

  /** By all but the words. */
  admits({ scope, result }: Judgement): boolean {
    const { severity, aspect, family, run } = this.controls;
    // Errors are kept first, so a result that failed may have warnings beyond its findings.
    return (
      (severity.value !== "error" || result.status !== "warned") &&
      (!aspect.value || Boolean(result.undermines?.some((doubt) => doubt.aspect === aspect.value))) &&
      (!family.value || familyOf(result.rule) === family.value) &&
      (!run.value || scope.id === run.value)
    );
  }

  /** Whether each word is in the names of the run and the rule, or in these texts. */
  finds({ scope, result }: Judgement, ...texts: string[]): boolean {
    const text = [scope.name, result.rule, ...texts].join("\n").toLowerCase();
    return this.words.every((word) => text.includes(word));
  }

  matches(entry: Entry): boolean {
    const { message, locations, records = [], severity } = entry.finding;
    const names = records.map((record) => wholeCells(record).name ?? "");
    return (
      this.admits(entry) &&
      ["", severity].includes(this.controls.severity.value) &&
      (!this.isSearching || this.finds(entry, message, ...names, ...locations.map(({ file }) => file)))
    );
  }
}
