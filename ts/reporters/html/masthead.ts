import type { Report } from "../../model/report.js";
import { sumOf } from "../../support/statistics.js";
import { count } from "../../support/wording.js";
import { isStrict } from "../groups.js";
import { showNumber } from "../numbers.js";
import { ignoredNotes } from "../text.js";
import { allResults, isUnfinished, tally, UNFINISHED, verdictWord } from "../verdicts.js";
import { folded, h, note } from "./dom.js";
import { sharedFolder } from "./entries.js";

const MAX_NOTES = 2;

function headline(report: Report): string {
  const { runs, ok } = report;
  const { failed, warned } = tally(allResults(report));
  const bad = runs.filter((run) => !run.ok).length;
  if (runs.length > 1 && bad > 0) return `${bad} of ${runs.length} runs failed`;
  if (failed > 0) return `${count(failed, "rule")} failed`;
  if (isUnfinished(report)) return "No verdict";
  if (!ok) return `${count(warned, "rule")} warned in a strict check`;
  const where = runs.length > 1 ? ` in ${runs.length} runs` : "";
  return `No error was found${where}${warned > 0 ? `, but ${count(warned, "warning")}` : ""}`;
}

function themeButton(): HTMLElement {
  const { style } = document.documentElement;
  // A copy that was saved from the browser keeps the theme that it had.
  let isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  const label = () => (isDark ? "Light theme" : "Dark theme");
  const click = () => {
    isDark = !isDark;
    style.colorScheme = isDark ? "dark" : "light";
    button.textContent = label();
  };
  const button = h("button", { type: "button", class: "plain", click }, label());
  return button;
}

function unread(report: Report): HTMLElement[] {
  const notes = ignoredNotes(report).map(note);
  if (notes.length <= MAX_NOTES) return notes;
  return [
    folded(h("span", { class: "note" }, `${count(report.ignored.length, "file")} were not read`), ...notes),
  ];
}

export function masthead(report: Report): HTMLElement {
  const { runs, ok } = report;
  const { passed, failed, warned, notApplicable, accepted } = tally(allResults(report));
  const files = count(
    sumOf(runs, (run) => run.files.length),
    "file",
  );
  const subject = runs.length === 1 ? runs[0]!.name : sharedFolder(report);
  const figure = (amount: number, label: string, kind = "") =>
    h("div", { class: amount > 0 && kind }, h("dt", {}, label), h("dd", {}, showNumber(amount)));
  return h(
    "header",
    { class: "masthead" },
    h("div", { class: "bar" }, h("span", { class: "brand" }, "rocprof-check"), themeButton()),
    h(
      "div",
      { class: "verdict" },
      h(
        "div",
        {},
        h(
          "h1",
          {},
          h("span", { class: `badge ${ok ? "passed" : "failed"}` }, verdictWord(ok)),
          " ",
          headline(report),
        ),
        note([subject, files, isStrict(report) && "strict"].filter(Boolean).join(" · ")),
        isUnfinished(report) && note(`Not OK: ${UNFINISHED}.`),
        unread(report),
      ),
      h(
        "dl",
        { class: "figures" },
        figure(failed, "failed", "failed"),
        figure(warned, "warned", "warned"),
        accepted > 0 && figure(accepted, "accepted"),
        figure(passed, "passed", "passed"),
        figure(notApplicable, "not applicable"),
      ),
    ),
  );
}
