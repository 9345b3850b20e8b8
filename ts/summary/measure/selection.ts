import type { RowTest } from "../../engine/launches.js";
import type { Selector } from "../../engine/usable-records.js";
import { typeOfColumn } from "../../formula/fields/fields.js";
import { Frame } from "../../formula/fields/frame.js";
import { rangesAround } from "../../formula/fields/ranges.js";
import { demand, type Formula } from "../../formula/formula.js";
import { parseFormula } from "../../formula/parse-formula.js";
import { Misuse } from "../../formula/value.js";
import type { Profile } from "../../model/profile.js";
import { UsageError } from "../../support/errors.js";
import { offer } from "../../support/suggest.js";
import { fitsPattern } from "../../support/wildcards.js";
import { shorten } from "../../support/wording.js";
import type { Selection } from "../summary.js";

const DISPATCHES = ["kernel_dispatch", "counter_collection"] as const;
const MAX_CANDIDATES = 2000;

function conditionOf(where: string): Formula {
  try {
    const typeOf = (column: string) => typeOfColumn(DISPATCHES, column);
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

function within(range: string, frame: Frame): RowTest | undefined {
  const around = rangesAround(frame);
  return around && ((row) => Boolean(around[row]?.some((name) => fitsPattern(range, name))));
}

/** `where` is about kernels alone. Throws `UsageError`. */
export function selectorOf({ range, where }: Selection): Selector {
  const condition = where === undefined ? undefined : conditionOf(where);
  return (profile, table) => {
    const frame = new Frame(profile, table.domain, table);
    const isDispatch = DISPATCHES.some((domain) => domain === table.domain);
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
  if (profile.tables(...DISPATCHES).length === 0) return "; selecting needs the record of each launch";
  if (range === undefined) return "";
  const names = profile
    .preferred("marker_api")
    .flatMap((table) => [...(table.column("name")?.distinct() ?? [])]);
  if (names.length === 0) return "; it has no ROCTx ranges, which rocprofv3 records with --marker-trace";
  if (names.some((name) => fitsPattern(range, name))) return "";
  return (
    offer(
      range,
      names.slice(0, MAX_CANDIDATES).map((name) => shorten(name)),
    ) || "; * stands for any text"
  );
}
