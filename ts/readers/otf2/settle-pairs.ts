import { computedColumn } from "../../model/column.js";
import { compareInts, type Int } from "../../model/int.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";

/** Rows of one thread and name that overlap or touch, so that their ends could be paired otherwise. */
function* tangles(table: Table): Iterable<number[]> {
  const [start, end] = [table.column("start")!, table.column("end")!];
  const alike = new Map<string, number[]>();
  for (let row = 0; row < table.length; row++) {
    const agent = table.cell("agent_label", row) ?? table.cell("dst_agent_label", row);
    const key = `${table.cell("thread", row)} ${agent} ${table.cell("name", row)}`;
    if (!alike.get(key)?.push(row)) alike.set(key, [row]);
  }
  for (const rows of alike.values()) {
    let tangle: number[] = [];
    let reach: Int = -1;
    for (const row of rows.sort((a, b) => compareInts(start.get(a)!, start.get(b)!))) {
      if (start.get(row)! > reach) {
        if (tangle.length > 1) yield tangle;
        tangle = [];
      }
      tangle.push(row);
      if (end.get(row)! > reach) reach = end.get(row)!;
    }
    if (tangle.length > 1) yield tangle;
  }
}

function settle(table: Table, guide: Table): void {
  const groups = [...tangles(table)];
  if (groups.length === 0) return;
  const [start, end] = [table.column("start")!, table.column("end")!];
  const guideRows = new Map<Int | undefined, number[]>(groups.flat().map((row) => [start.get(row), []]));
  for (let row = 0; row < guide.length; row++) guideRows.get(guide.cell("start", row))?.push(row);
  const settled = new Map<number, Int>();
  for (const rows of groups) {
    const spare = new Map<Int | undefined, number>();
    for (const row of rows) spare.set(end.get(row), (spare.get(end.get(row)) ?? 0) + 1);
    const adopted: [number, Int][] = [];
    for (const row of rows) {
      const candidates = guideRows.get(start.get(row))!;
      const index = candidates.findIndex(
        (other) =>
          spare.get(guide.cell("end", other)) &&
          guide.cell("name", other) === table.cell("name", row) &&
          guide.cell("thread", other) === table.cell("thread", row),
      );
      if (index < 0) break;
      const time = guide.cell("end", candidates.splice(index, 1)[0]!)!;
      spare.set(time, spare.get(time)! - 1);
      adopted.push([row, time]);
    }
    if (adopted.length === rows.length) for (const [row, time] of adopted) settled.set(row, time);
  }
  table.attach(
    "end",
    computedColumn(table.length, (row) => settled.get(row) ?? end.get(row)),
  );
}

/**
 * OTF2 has no ids, so it cannot say which of two open records of one name ends first. Where the run's richest
 * format pairs the very same starts and ends otherwise, that pairing is taken. No time is ever added or dropped.
 */
export function settleOtf2Pairs(profile: Profile): void {
  for (const source of profile.sources.filter(({ format }) => format === "otf2")) {
    for (const table of source.tables.filter((table) => table.stores("end"))) {
      const [guide] = profile.tables(table.domain);
      if (guide && guide.file.format !== "otf2") settle(table, guide);
    }
  }
}
