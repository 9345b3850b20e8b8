import { type Column, distancesFrom } from "../../model/column.js";
import { API_DOMAINS } from "../../model/domains/index.js";
import { MAX_IDS_PER_ROW } from "../../model/id-order.js";
import type { Int } from "../../model/int.js";
import type { Profile } from "../../model/profile.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Row, Table } from "../../model/table.js";
import { sumOf } from "../../support/statistics.js";

/** The domains whose records a call sets off, and which carry that call's correlation id. */
export const LAUNCHED_DOMAINS = ["kernel_dispatch", "memory_copy", "memory_allocation"] as const;

/** The APIs whose calls do so. */
export const ISSUING_APIS = ["hip_api", "hsa_api"] as const;

export function isIssuingApi(table: Table | undefined): boolean {
  return ISSUING_APIS.some((domain) => domain === table?.domain);
}

/** Ids count up from 1, with gaps for the calls that were not traced. */
const MAX_IDS_PER_CALL = 16;

const idsOf = (calls: Table) => calls.column("correlation_id")!;

/** The largest id of these calls, if an array over all ids has at most `perCall` entries for each call. */
function largestId(tables: readonly Table[], perCall: number): number | undefined {
  const largest = Math.max(0, ...tables.map((calls) => Number(idsOf(calls).bounds()?.max ?? 0)));
  return largest <= perCall * sumOf(tables, ({ length }) => length) ? largest : undefined;
}

const directories = new WeakMap<Table, { tables: readonly Table[]; byId: Int32Array | undefined }>();

/** By id: the number of the first call that has it. Undefined if the ids lie too far apart for that. */
function directoryOf(tables: readonly Table[]): Int32Array | undefined {
  const known = tables[0] && directories.get(tables[0]);
  if (known?.tables.length === tables.length && known.tables.every((calls, at) => calls === tables[at]))
    return known.byId;
  const largest = largestId(tables, MAX_IDS_PER_ROW);
  const byId = largest === undefined ? undefined : new Int32Array(largest + 1).fill(NO_ROW);
  let number = 0;
  for (const calls of byId ? tables : []) {
    const idOf = distancesFrom(idsOf(calls), 0);
    for (let row = 0; row < calls.length; row++, number++) {
      const id = idOf(row);
      if (byId![id] === NO_ROW) byId![id] = number;
    }
  }
  if (tables[0]) directories.set(tables[0], { tables, byId });
  return byId;
}

/** Finds the API call or marker that the id in a table's column names. Calls are numbered through all `tables`. */
export class CallFinder {
  readonly tables: Table[];
  private readonly firstNumbers: number[] = [];
  private lookUp: ((row: number) => number) | undefined;

  constructor(
    profile: Profile,
    table: Table,
    private readonly ids: Column<Int>,
  ) {
    this.tables = API_DOMAINS.flatMap((domain) => profile.companion(table, domain) ?? []).filter(idsOf);
    let total = 0;
    for (const { length } of this.tables) {
      this.firstNumbers.push(total);
      total += length;
    }
  }

  /** False if no id is that of two calls. True settles nothing. Much quicker than finding every call. */
  mayRepeat(): boolean {
    const largest = largestId(this.tables, MAX_IDS_PER_CALL);
    if (largest === undefined) return true;
    const seen = new Uint8Array(largest + 1);
    for (const calls of this.tables) {
      const idOf = distancesFrom(idsOf(calls), 0);
      for (let row = 0; row < calls.length; row++) {
        const id = idOf(row);
        if (seen[id] !== 0) return true;
        seen[id] = 1;
      }
    }
    return false;
  }

  find(row: number): Row | undefined {
    const number = this.numberOf(row);
    if (number === NO_ROW) return undefined;
    const index = this.indexOf(number);
    return { table: this.tables[index]!, row: number - this.firstNumbers[index]! };
  }

  /** The number of the row's call, or NO_ROW. With `read`, this spares a scan the objects of `find`. */
  numberOf(row: number): number {
    this.lookUp ??= this.makeLookUp();
    return this.lookUp(row);
  }

  /** Reads a number from each call, by the call's number. It is NaN for NO_ROW, and in tables without a reader. */
  read(readerOf: (calls: Table) => ((row: number) => number) | undefined): (number: number) => number {
    const readers = this.tables.map(readerOf);
    return (number) => {
      const index = this.indexOf(number);
      const reader = number === NO_ROW ? undefined : readers[index];
      return reader ? reader(number - this.firstNumbers[index]!) : Number.NaN;
    };
  }

  private indexOf(number: number): number {
    let index = this.firstNumbers.length - 1;
    while (index > 0 && this.firstNumbers[index]! > number) index--;
    return index;
  }

  private makeLookUp(): (row: number) => number {
    const byId = directoryOf(this.tables);
    const idOf = distancesFrom(this.ids, 0);
    if (byId) return (row) => byId[idOf(row)] ?? NO_ROW;
    const [columns, probe] = [this.tables.map(idsOf), [this.ids]];
    return (row) => {
      for (let index = 0; index < columns.length; index++) {
        const found = indexOf(columns[index]!).first(probe, row);
        if (found !== NO_ROW) return this.firstNumbers[index]! + found;
      }
      return NO_ROW;
    };
  }
}
