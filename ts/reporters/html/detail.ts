import { describePlace } from "../../model/location.js";
import { sumOf } from "../../support/statistics.js";
import { showNumber } from "../numbers.js";
import { type Child, h, note, withCode } from "./dom.js";
import type { Entry } from "./entries.js";
import { sideBySide } from "./records.js";
import { statusIcon } from "./status.js";
import { timelineChart } from "./timeline.js";
import { countsByKernel, unlistedOf, violationTable } from "./violations.js";

function timelineOf({ timeline, scope, finding }: Entry): Child[] {
  if (timeline) return [h("h4", {}, "Timeline"), ...timelineChart(timeline)];
  if (!finding.records?.some(({ cells }) => cells.start && cells.end)) return [];
  const reason = scope.overview
    ? "only the first findings of a run have one. Check this run or this rule alone to see it"
    : "the check was made without the option overview";
  return [note(`There is no timeline, as ${reason}.`)];
}

function kernelsOf(entry: Entry): Child[] {
  const counts = unlistedOf(entry) > 0 ? countsByKernel(entry) : [];
  if (counts.length === 0) return [];
  const counted = sumOf(counts, ({ amount }) => amount);
  const share = counted < entry.result.violations ? `${showNumber(counted)} of its` : "All";
  return [
    h("h4", {}, `${share} ${showNumber(entry.result.violations)} violations in this run, by kernel`),
    ...violationTable(counts, { rule: false, run: false }),
  ];
}

/** What is wrong, and where. */
export function findingWords({ finding, result }: Entry, withHint: boolean): Child[] {
  const places = finding.locations.map((place) =>
    h("li", {}, h("span", {}, place.file), " ", h("span", { class: "place" }, describePlace(place))),
  );
  return [
    h("p", { class: "statement" }, finding.message),
    places.length > 0 && h("ul", { class: "places" }, places),
    withHint && result.hint && h("p", { class: "hint" }, h("strong", {}, "Hint"), " ", withCode(result.hint)),
  ];
}

export function findingDetail(entry: Entry, description: string | undefined): Child[] {
  const { result, finding, status } = entry;
  return [
    h("h3", {}, statusIcon(status), result.rule, " ", h("span", { class: "note" }, result.summary)),
    description && h("p", { class: "note description" }, "The rule: ", withCode(description)),
    ...findingWords(entry, true),
    ...sideBySide(finding),
    ...timelineOf(entry),
    ...kernelsOf(entry),
  ];
}
