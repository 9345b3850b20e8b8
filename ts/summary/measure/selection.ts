import type { RowTest } from "../../engine/launches.js";
import type { Selector } from "../../engine/usable-records.js";
import { typeOfColumn } from "../../formula/fields/fields.js";
import { Frame } from "../../formula/fields/frame.js";
import { rangesAround } from "../../formula/fields/ranges.js";
import { demand, type Formula } from "../../formula/formula.js";
import { parseFormula } from "../../formula/parse-formula.js";
import { Misuse } from "../../formula/value.js";
import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import type { Profile } from "../../model/profile.js";
import { UsageError } from "../../support/errors.js";
import { didYouMean } from "../../support/suggest.js";
import { tellApart } from "../../support/tell-apart.js";
import { fitsPattern } from "../../support/wildcards.js";
import { listFew } from "../../support/wording.js";
import type { Selection } from "../summary.js";

const MAX_CANDIDATES = 2000;
const EXAMPLES = { count: 3, width: 60 };

function conditionOf(where: string): Formula {
  try {
    const typeOf = (column: string) => typeOfColumn(DISPATCH_DOMAINS, column);
    return demand("truth", parseFormula(where, { typeOf, folder: process.cwd() }, "record"));
  } catch (error) {
    throw error instanceof Misuse ? new UsageError(`where: ${error.message}`) : error;
  }
}

function meeting(condition: Formula, frame: Frame): RowTest | undefined {
  if (!condition.inputs.every(({ text }) => frame.column(text))) return undefined;
  const read = frame.reader(condition);
  return (row) => read(row) === true;
}

const wordsOf = (text: string) => ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;

/** Those that fit as a whole or, as a name often holds a run's id or time, else those that have these words. */
function namesMeant(range: string, names: readonly string[]): string[] {
  const whole = names.filter((name) => fitsPattern(range, name));
  const words = wordsOf(range);
  return whole.length > 0 ? whole : names.filter((name) => wordsOf(name).includes(words));
}

function within(range: string, frame: Frame): RowTest | undefined {
  const around = rangesAround(frame);
  if (!around) return undefined;
  const markers = frame.profile.companion(frame.table!, "marker_api");
  const meant = new Set(namesMeant(range, [...(markers?.column("name")?.distinct() ?? [])]));
  return (row) => Boolean(around[row]?.some((name) => meant.has(name)));
}

/** `where` is about kernels alone. Throws `UsageError`. */
export function selectorOf({ range, where }: Selection): Selector {
  const condition = where === undefined ? undefined : conditionOf(where);
  return (profile, table) => {
    const frame = new Frame(profile, table.domain, table);
    const isDispatch = DISPATCH_DOMAINS.some((domain) => domain === table.domain);
    const tests = [
      ...(range === undefined ? [] : [within(range, frame)]),
      ...(condition && isDispatch ? [meeting(condition, frame)] : []),
    ];
    if (tests.includes(undefined)) return undefined;
    const chosen = new Uint8Array(table.length).map((_, row) => Number(tests.every((test) => test!(row))));
    return (row) => chosen[row] === 1;
  };
}

/** For a selection that came out empty: the likely cause, after a semicolon. */
export function whyNone({ range }: Selection, profile: Profile): string {
  if (profile.tables(...DISPATCH_DOMAINS).length === 0) return "; selecting needs the record of each launch";
  if (range === undefined) return "";
  const names = profile
    .preferred("marker_api")
    .flatMap((table) => [...(table.column("name")?.distinct() ?? [])])
    .slice(0, MAX_CANDIDATES);
  if (names.length === 0) return "; it has no ROCTx ranges, which rocprofv3 records with --marker-trace";
  if (namesMeant(range, names).length > 0) return "; no kernel was launched in it";
  const some = listFew(names.map(tellApart(names, EXAMPLES.width)), EXAMPLES.count);
  return (
    didYouMean(
      range,
      names.filter(({ length }) => length <= EXAMPLES.width),
    ) || `; its ranges are ${some}`
  );
}
