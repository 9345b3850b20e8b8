import type { Column } from "../../model/column.js";
import { API_DOMAINS } from "../../model/domains/index.js";
import type { Int } from "../../model/int.js";
import type { Profile } from "../../model/profile.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Row, Table } from "../../model/table.js";

/** The domains whose records a call sets off, and which carry that call's correlation id. */
export const LAUNCHED_DOMAINS = ["kernel_dispatch", "memory_copy", "memory_allocation"] as const;

/** The APIs whose calls do so. */
export const ISSUING_APIS = ["hip_api", "hsa_api"] as const;

export function isIssuingApi(table: Table | undefined): boolean {
  return ISSUING_APIS.some((domain) => domain === table?.domain);
}

/** Ids count up from 1, with gaps for the calls that were not traced. */
const MAX_IDS_PER_CALL = 16;

/** Finds the API call or marker that the id in a table's column names. */
export class CallFinder {
  readonly tables: Table[];
  private readonly ids: Column<Int>[];
  private readonly probe: Column<Int>[];

  constructor(profile: Profile, table: Table, ids: Column<Int>) {
    this.tables = API_DOMAINS.flatMap((domain) => profile.companion(table, domain) ?? []).filter((calls) =>
      calls.column("correlation_id"),
    );
    this.ids = this.tables.map((calls) => calls.column("correlation_id")!);
    this.probe = [ids];
  }

  /** False if no id is that of two calls. True settles nothing. Much quicker than finding every call. */
  mayRepeat(): boolean {
    const largest = Math.max(0, ...this.ids.map((ids) => Number(ids.bounds()?.max ?? 0)));
    if (largest > MAX_IDS_PER_CALL * this.ids.reduce((sum, ids) => sum + ids.length, 0)) return true;
    const seen = new Uint8Array(largest + 1);
    for (const ids of this.ids) {
      for (let row = 0; row < ids.length; row++) {
        const id = ids.get(row) as number;
        if (seen[id] !== 0) return true;
        seen[id] = 1;
      }
    }
    return false;
  }

  find(row: number): Row | undefined {
    for (let index = 0; index < this.ids.length; index++) {
      const found = indexOf(this.ids[index]!).first(this.probe, row);
      if (found !== NO_ROW) return { table: this.tables[index]!, row: found };
    }
    return undefined;
  }
}
