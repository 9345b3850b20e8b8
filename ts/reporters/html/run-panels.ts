import type { RuleResult } from "../../model/report.js";
import { count } from "../../support/wording.js";
import { card, h, headerRow, note } from "./dom.js";
import type { Scope } from "./entries.js";
import { kernelChart } from "./kernels.js";
import { statusIcon, worstFirst } from "./status.js";
import { showNumber } from "./units.js";

function ruleRow({ rule, status, examined, summary, accepted }: RuleResult): HTMLElement {
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, statusIcon(status), rule),
    h("td", { class: "number" }, status !== "not-applicable" && showNumber(examined)),
    h("td", {}, [summary, accepted && `${count(accepted, "finding")} accepted`].filter(Boolean).join("; ")),
  );
}

function kernelTime({ overview, files }: Scope): HTMLElement {
  if (files.length === 0) return note("Choose a run to see its kernels.");
  if (!overview) return note("There is no chart, as the check was made without the option overview.");
  return overview.kernels.length > 0
    ? kernelChart(overview)
    : note("The run has no kernel with a start and an end.");
}

/** What is shown of one run whatever its findings are. */
export function runPanels(scope: Scope): HTMLElement[] {
  const rows = worstFirst(scope.results, ({ status }) => status).map(ruleRow);
  const table = h("table", { class: "rules" }, headerRow(["Rule", "Examined", "Note"]), h("tbody", {}, rows));
  const name = () => h("span", { class: "note", title: scope.name }, scope.label);
  return [
    card("Time per kernel", name(), h("div", { class: "padded" }, kernelTime(scope))),
    card(
      "Rules",
      name(),
      h("div", { class: "scroller tall", tabindex: 0, role: "group", "aria-label": "Every rule" }, table),
    ),
  ];
}
