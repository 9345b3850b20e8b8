import { splitMessage, wholeCells } from "../../model/describe.js";
import type { Finding } from "../../model/report.js";
import { sumOf } from "../../support/statistics.js";
import { tellApart } from "../../support/tell-apart.js";
import { showCount, showNumber } from "../numbers.js";
import { findingDetail, findingWords } from "./detail.js";
import { type Child, card, fill, h, note, reveal, runName } from "./dom.js";
import { type Entry, entriesOf, type Judgement, type Scope } from "./entries.js";
import { Filters } from "./filters.js";
import { nameLabel } from "./kernels.js";
import type { Descriptions } from "./page-data.js";
import { statusIcon } from "./status.js";
import type { Go, View } from "./view.js";
import { countsByKernel, describeUnsearched, unlistedOf, violationTable } from "./violations.js";

/** More than this would make typing in the search box slow. */
const MAX_LISTED = 500;
const MAX_LABEL = 30;
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 8,
  PageUp: -8,
  Home: -Infinity,
  End: Infinity,
};

const nameIn = ({ records }: Finding) => (records?.[0] && wholeCells(records[0]).name) ?? "";

/** A long name would leave no room for what is wrong, so the two get a line each. */
function briefly({ finding, result }: Entry): Child[] {
  const { beforeName, fault } = splitMessage(finding);
  const labelOf = tellApart(result.findings.map(nameIn), MAX_LABEL);
  return [
    beforeName !== undefined && nameLabel(beforeName + labelOf(nameIn(finding))),
    h("span", { class: "message" }, fault),
  ];
}

/** The list of findings with its filters, beside the one that is selected. */
export class Findings {
  readonly element: HTMLElement;
  private readonly judgements: Judgement[];
  private readonly entries: Entry[];
  private readonly filters: Filters;
  private readonly tally = h("span", { class: "note", role: "status" });
  private readonly beyond = h("div", { class: "beyond" });
  private readonly list = h("ul", { class: "list", role: "listbox", tabindex: 0, "aria-label": "Findings" });
  private readonly detail = h("div", { class: "detail" });
  private listed: Entry[] = [];
  private listedBy: string | undefined;
  private selected = 0;

  constructor(
    private readonly scopes: readonly Scope[],
    private readonly descriptions: Descriptions,
    private readonly go: Go,
  ) {
    this.judgements = scopes.flatMap((scope) =>
      scope.results.filter(({ findings }) => findings.length > 0).map((result) => ({ scope, result })),
    );
    this.entries = entriesOf(this.judgements);
    this.filters = new Filters(scopes, this.judgements, go);
    this.list.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (step === undefined || this.listed.length === 0) return;
      event.preventDefault();
      const index = Math.max(0, Math.min(this.listed.length - 1, this.selected + step));
      go({ finding: this.listed[index]!.id }, "keys");
    });
    const panes = h("div", { class: "panes" }, this.list, this.detail);
    this.element = card("Findings", this.tally, this.filters.element, this.beyond, panes);
    this.element.hidden = this.entries.length === 0;
  }

  /** Returns the finding that is selected: the view's if the filters let it through, or else the first. */
  show(view: View): Entry | undefined {
    const filtering = JSON.stringify({ ...view, finding: "" });
    if (filtering !== this.listedBy) this.filter(view);
    this.listedBy = filtering;
    this.select(
      Math.max(
        0,
        this.listed.findIndex(({ id }) => id === view.finding),
      ),
    );
    return this.listed[this.selected];
  }

  private filter(view: View): void {
    const { filters } = this;
    filters.set(view);
    const matching = this.entries.filter((entry) => filters.matches(entry));
    const admitted = this.judgements.filter((judgement) => filters.admits(judgement));
    const unlisted = sumOf(admitted, unlistedOf);
    this.listed = matching.slice(0, MAX_LISTED);
    fill(this.tally, [
      `${showNumber(matching.length)} of ${showNumber(this.entries.length)}`,
      filters.describe() && h("span", { class: "on-paper" }, ` (${filters.describe()})`),
      matching.length > MAX_LISTED && `; the first ${MAX_LISTED} are listed`,
      unlisted > 0 && !filters.isSearching && `; ${showCount(unlisted, "further violation")} only counted`,
    ]);
    fill(this.beyond, filters.isSearching && unlisted > 0 ? this.searchCounts(admitted) : []);
    fill(
      this.list,
      this.listed.map((entry, index) => this.item(entry, index)),
    );
  }

  /** The violations beyond the findings are known by their kernel. */
  private searchCounts(admitted: readonly Judgement[]): Child[] {
    const columns = { rule: true, run: this.scopes.length > 1 };
    return [
      h("p", { class: "caution" }, describeUnsearched(admitted)),
      ...violationTable(admitted.flatMap(countsByKernel), columns, (count) =>
        this.filters.finds(count, count.kernel),
      ),
    ];
  }

  private item(entry: Entry, index: number): HTMLElement {
    const { id, status, result, scope } = entry;
    return h(
      "li",
      {
        id: `finding-${index}`,
        role: "option",
        "aria-selected": "false",
        click: () => this.go({ finding: id }),
      },
      statusIcon(status),
      h("strong", { title: this.descriptions[result.rule] }, result.rule),
      this.scopes.length > 1 && runName(scope.label),
      briefly(entry),
      h("div", { class: "on-paper" }, findingWords(entry, this.listed[index + 1]?.result !== result)),
    );
  }

  private select(index: number): void {
    const [entry, item] = [this.listed[index], this.list.children[index]];
    this.list.children[this.selected]?.setAttribute("aria-selected", "false");
    this.list.setAttribute("aria-activedescendant", item?.id ?? "");
    this.selected = index;
    const none = this.beyond.hasChildNodes()
      ? "None of the findings that were kept matches"
      : "No finding matches";
    fill(
      this.detail,
      entry ? findingDetail(entry, this.descriptions[entry.result.rule]) : [note(`${none} these filters.`)],
    );
    if (!item) return;
    item.setAttribute("aria-selected", "true");
    reveal(item, this.list);
  }
}
