import { type Cell, computedColumn } from "../../model/column.js";
import { API_DOMAINS, type ColumnName, columnsOf, type Domain, isDomain } from "../../model/domains/index.js";
import { compareInts, subtract } from "../../model/int.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { bisect } from "../../support/bisect.js";
import type { Field, Records, Selectable } from "./field.js";

export interface Join {
  readonly target: Table;
  rowOf(row: number): number;
}

/** The way from a record to another that it refers to, as in `agent.name`. */
export interface Link {
  readonly domain: Domain;
  /** The tables in which the other record may be. */
  joins(records: Records): Join[];
}

function byKey(domains: readonly Domain[], own: ColumnName, foreign: ColumnName): Link {
  return {
    domain: domains[0]!,
    joins: ({ profile, table }) =>
      domains.flatMap((domain) => {
        const target = profile.companion(table!, domain);
        const [keys, targetKeys] = [table!.column(own), target?.column(foreign)];
        if (!target || !keys || !targetKeys) return [];
        // Where a file holds many processes, its dispatch ids repeat.
        const rowOf = own === "dispatch_id" && table!.rowsIn(target);
        if (rowOf) return { target, rowOf };
        const [index, probe] = [indexOf(targetKeys), [keys]];
        return { target, rowOf: (row) => (keys.get(row) === undefined ? NO_ROW : index.first(probe, row)) };
      }),
  };
}

const toAgent = (own: ColumnName) => byKey(["agent"], own, "logical_node_id");
export const causingCall = byKey(API_DOMAINS, "correlation_id", "correlation_id");
export const enclosingCall = byKey(API_DOMAINS, "ancestor_id", "correlation_id");

/** The period in which a record starts or, if there is none, the nearest. */
const toWindow: Link = {
  domain: "collection_period",
  joins({ profile, table }) {
    const target = profile.companion(table!, "collection_period");
    const [times, starts] = [table!.column("start") ?? table!.column("timestamp"), target?.column("start")];
    if (!target || !times || !starts) return [];
    const periods = Array.from({ length: target.length }, (_, row) => ({
      row,
      start: starts.get(row)!,
      end: target.cell("end", row),
    }))
      .filter(({ start }) => start !== undefined)
      .sort((a, b) => compareInts(a.start, b.start));
    function rowOf(row: number): number {
      const time = times!.get(row);
      if (time === undefined) return NO_ROW;
      const low = bisect(0, periods.length, (index) => periods[index]!.start <= time);
      const [begun, next] = [periods[low - 1], periods[low]];
      if (!begun || !next) return (begun ?? next)?.row ?? NO_ROW;
      return subtract(time, begun.end ?? time) <= subtract(next.start, time) ? begun.row : next.row;
    }
    return [{ target, rowOf }];
  },
};

export function callLink(domain: Selectable): Link {
  return API_DOMAINS.includes(domain as Domain) ? enclosingCall : causingCall;
}

export function linksOf(domain: Selectable): Map<string, Link> {
  const columns: string[] = isDomain(domain) ? columnsOf(domain) : [];
  const links: [name: string, needs: ColumnName, Link][] = [
    ["agent", "agent", toAgent("agent")],
    ["src_agent", "src_agent", toAgent("src_agent")],
    ["dst_agent", "dst_agent", toAgent("dst_agent")],
    ["call", "correlation_id", callLink(domain)],
    ["dispatch", "dispatch_id", byKey(["kernel_dispatch"], "dispatch_id", "dispatch_id")],
    ["window", "correlation_id", toWindow],
    ["symbol", "kernel_id", byKey(["kernel_symbol"], "kernel_id", "kernel_id")],
  ];
  return new Map(links.filter(([, needs]) => columns.includes(needs)).map(([name, , link]) => [name, link]));
}

export function linkedField(link: Link, name: string, type: Field["type"]): Field {
  return {
    type,
    isJoined: true,
    open(records) {
      const joins = link.joins(records).flatMap(({ target, rowOf }) => {
        const column = records.beside(target).column(name);
        return column ? { column, rowOf } : [];
      });
      if (joins.length === 0) return undefined;
      return computedColumn<Cell>(records.length, (row) => {
        for (const { column, rowOf } of joins) {
          const found = rowOf(row);
          if (found !== NO_ROW) return column.get(found);
        }
        return undefined;
      });
    },
  };
}
