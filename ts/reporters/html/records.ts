import { splitMessage, wholeCells } from "../../model/describe.js";
import { describePlace } from "../../model/location.js";
import type { Finding, RecordSnapshot } from "../../model/report.js";
import { groupBy } from "../../support/group-by.js";
import { sharedLength } from "../../support/tell-apart.js";
import { count } from "../../support/wording.js";
import { type Child, h, headerRow } from "./dom.js";
import { baseName } from "./entries.js";

const MAX_RECORDS = 6;
/** Each format has its own spelling of these, so a difference there is none. */
const SPELT_BY_FORMAT = /_label$|^track$|^kind$|^record_size$/;
/** What is shown at once of records that do not contradict each other. */
const TELLING = ["name", "counter", "value", "thread", "queue", "correlation_id", "start", "end"];

/** True for one record as several files have it; false for two kernels that overlap, or a kernel and its call. */
function areVersions(records: readonly RecordSnapshot[]): boolean {
  const variety = (keyOf: (record: RecordSnapshot) => string) => new Set(records.map(keyOf)).size;
  const places = variety(({ location, domain }) => `${domain} ${location.file}`);
  const isOneKind = variety(({ domain }) => domain) === 1;
  return places === records.length && (isOneKind || records.every(({ cells }) => cells.dispatch_id));
}

/** A fault that every format has gives the same records once for each. */
function withoutRepeats(records: readonly RecordSnapshot[]): RecordSnapshot[] {
  const alike = groupBy(records, ({ domain, cells }) =>
    JSON.stringify([domain, TELLING.map((field) => cells[field])]),
  );
  return alike.flatMap((group) => group.filter(({ location }) => location.file === group[0]!.location.file));
}

/** Marks each value from where it starts to differ: two timestamps may differ in the last of 16 digits. */
function fieldRow(field: string, records: readonly RecordSnapshot[], isAtFault: boolean): HTMLElement {
  const values = records.map(({ cells }) => cells[field]);
  const present = values.filter((value) => value !== undefined);
  const areAlike = new Set(present).size > 1 && present.every(({ length }) => length === present[0]!.length);
  const shared = areAlike ? sharedLength(present) : 0;
  const cells = values.map((value) => {
    if (value === undefined) return h("td", { class: "absent", title: "This record has no such field" }, "–");
    return h(
      "td",
      {},
      h("div", {}, isAtFault ? [value.slice(0, shared), h("mark", {}, value.slice(shared))] : value),
    );
  });
  return h("tr", { class: isAtFault && "differs" }, h("th", { scope: "row" }, field), cells);
}

/** The words of a text, with a space before and after each. */
const wordsOf = (text: string) => ` ${text.toLowerCase().replace(/[^a-z\d]+/g, " ")} `;

/** A finding's records in columns. The fields that differ, or that its message names, come first. */
export function sideBySide(finding: Finding): Child[] {
  const all = (finding.records ?? []).map((record) => ({ ...record, cells: wholeCells(record) }));
  const records = (areVersions(all) ? all : withoutRepeats(all)).slice(0, MAX_RECORDS);
  if (records.length === 0) return [];
  const fields = [...new Set(records.flatMap(({ cells }) => Object.keys(cells)))];
  const valuesOf = (field: string) => new Set(records.flatMap(({ cells }) => cells[field] ?? []));
  const differs = (field: string) => !SPELT_BY_FORMAT.test(field) && valuesOf(field).size > 1;
  const differing = areVersions(records) ? fields.filter(differs) : [];
  const fault = wordsOf(splitMessage(finding).fault);
  const named = fields.filter((field) => fault.includes(wordsOf(field)));
  const isQuoted = (field: string) =>
    records.length === 1 && fault.includes(wordsOf(`${field} is ${records[0]!.cells[field]}`));
  const atFault = differing.length > 0 ? differing : named.filter(isQuoted);
  const telling = [...new Set([...named, ...TELLING.filter((field) => fields.includes(field))])];
  const first = [differing, telling].find(({ length }) => length > 0) ?? fields;
  const rest = fields.filter((field) => !first.includes(field));
  const titles = records.map(({ location }) =>
    h("span", { title: `${location.file} ${describePlace(location)}` }, baseName(location.file)),
  );
  const others = h(
    "tbody",
    { hidden: true },
    rest.map((field) => fieldRow(field, records, false)),
  );
  const click = () => button.setAttribute("aria-expanded", String(!others.toggleAttribute("hidden")));
  const button = h(
    "button",
    { class: "more", "aria-expanded": "false", click },
    count(rest.length, "other field"),
  );
  const body = h(
    "tbody",
    {},
    first.map((field) => fieldRow(field, records, atFault.includes(field))),
  );
  return [
    h("h4", {}, records.length > 1 ? "The records side by side" : "The record", rest.length > 0 && button),
    h(
      "div",
      { class: "scroller" },
      h("table", { class: "records" }, headerRow(["Field", ...titles]), body, others),
    ),
  ];
}
