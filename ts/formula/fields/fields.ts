import { CSV_KINDS } from "../../model/csv-kinds.js";
import { columnsOf, columnType, isDomain } from "../../model/domains/index.js";
import { didYouMean } from "../../support/suggest.js";
import { list } from "../../support/wording.js";
import { Misuse, type ValueType } from "../value.js";
import { counterField } from "./counter-fields.js";
import { derivedFields } from "./derived.js";
import type { Field, Selectable } from "./field.js";
import { linkedField, linksOf } from "./links.js";

const MAX_LINKS = 8;
const known = new Map<Selectable, Map<string, Field>>();

/** The stored and derived columns of a domain. */
export function fieldsOf(domain: Selectable): ReadonlyMap<string, Field> {
  let fields = known.get(domain);
  if (!fields) {
    const stored = new Map<string, Field>();
    for (const name of isDomain(domain) ? columnsOf(domain) : []) {
      const type = columnType(name) === "text" ? "text" : "number";
      stored.set(name, { type, open: (records) => records.table!.column(name) });
    }
    fields = new Map([...stored, ...Object.entries(derivedFields(domain, (name) => stored.has(name)))]);
    known.set(domain, fields);
  }
  return fields;
}

/** Columns are in lower case, so on a dispatch any other name is a counter's. */
export function isCounter(domain: Selectable, name: string): boolean {
  const fields = fieldsOf(domain);
  return fields.has("counters") && /^[^.]*[A-Z][^.]*$/.test(name) && !fields.has(name.toLowerCase());
}

export function fieldOf(domain: Selectable, name: string): Field | undefined {
  const [first, ...rest] = name.split(".");
  if (rest.length === 0) return isCounter(domain, name) ? counterField(name) : fieldsOf(domain).get(name);
  const link = rest.length <= MAX_LINKS ? linksOf(domain).get(first!) : undefined;
  const target = link && fieldOf(link.domain, rest.join("."));
  return target && linkedField(link, rest.join("."), target.type);
}

/** The columns by the names that rocprofv3's CSV files have for them, in lower case. */
const BY_CSV_NAME = new Map([
  ...CSV_KINDS.flatMap(({ required, optional }) => Object.entries({ ...required, ...optional })),
  ["message", "name"],
]);

function suggestion(domains: readonly Selectable[], name: string): string {
  const lower = name.toLowerCase();
  const renamed = BY_CSV_NAME.get(lower)?.replace(/_label$/, "") ?? lower.replace(/_id$/, "");
  const names = domains.flatMap((domain) => [
    ...fieldsOf(domain).keys(),
    ...[...linksOf(domain)].flatMap(([link, { domain }]) =>
      [...fieldsOf(domain).keys()].map((column) => `${link}.${column}`),
    ),
  ]);
  return didYouMean(names.includes(renamed) ? renamed : name, names);
}

/** Throws `Misuse` unless one of the domains has the column. */
export function typeOfColumn(domains: readonly Selectable[], name: string): ValueType {
  const isRenamed = BY_CSV_NAME.has(name.toLowerCase()) || /[a-z]_Id$/.test(name);
  for (const domain of domains) {
    const field = fieldOf(domain, name);
    if (field && !(isRenamed && isCounter(domain, name))) return field.type;
  }
  const advice = suggestion(domains, name) || "; if it is text, put it in quotes";
  throw new Misuse(`there is no column "${name}" in ${list(domains, "or")}${advice}`);
}
