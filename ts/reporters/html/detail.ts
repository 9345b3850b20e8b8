import { describePlace } from "../../model/location.js";
import { type Child, h, note } from "./dom.js";
import type { Entry } from "./entries.js";
import { sideBySide } from "./records.js";
import { statusIcon } from "./status.js";
import { timelineChart } from "./timeline.js";

function timelineOf({ timeline, scope, finding }: Entry): Child[] {
  if (timeline) return [h("h4", {}, "Timeline"), ...timelineChart(timeline)];
  if (!finding.records?.some(({ cells }) => cells.start && cells.end)) return [];
  const reason = scope.overview
    ? "only the first findings of a run have one. Check this run or this rule alone to see it"
    : "the check was made without the option overview";
  return [note(`There is no timeline, as ${reason}.`)];
}

export function findingDetail(entry: Entry): Child[] {
  const { result, finding, status } = entry;
  const places = finding.locations.map((place) =>
    h("li", {}, h("span", {}, place.file), " ", h("span", { class: "place" }, describePlace(place))),
  );
  return [
    h("h3", {}, statusIcon(status), result.rule, " ", h("span", { class: "note" }, result.summary)),
    h("p", { class: "statement" }, finding.message),
    places.length > 0 && h("ul", { class: "places" }, places),
    result.hint && h("p", { class: "hint" }, h("strong", {}, "Hint"), " ", result.hint),
    ...sideBySide(finding.records ?? []),
    ...timelineOf(entry),
  ];
}
