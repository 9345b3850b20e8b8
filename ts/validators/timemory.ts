import type { Profile } from "../model/profile.js";
import type { Table } from "../model/table.js";
import { list, quote } from "../support/wording.js";
import { parseOptions, type TimemoryOptions, timemoryOptions } from "./options.js";
import {
  compareRows,
  expectedRows,
  type FoundRow,
  figureMismatch,
  formatRow,
  indented,
  type LabelledRow,
} from "./rows.js";
import { judgeFiles, type Validation } from "./validation.js";

export function metricsOf(tables: readonly Table[]): string[] {
  return tables.flatMap((table) => [...table.column("metric")!.distinct()]);
}

/** Old files spell the metric in upper case. */
export function findMetric(metrics: readonly string[], wanted: string): string | undefined {
  return metrics.includes(wanted)
    ? wanted
    : metrics.find((name) => name.toLowerCase() === wanted.toLowerCase());
}

/** The first rank's call paths, from the flat layout or else from the tree. */
function rowsOf(profile: Profile, metric: string): FoundRow[] {
  const table = profile
    .tables("timemory_row", "timemory_node")
    .find((layout) => layout.column("metric")!.distinct().has(metric));
  const rows: FoundRow[] = [];
  for (let row = 0; table && row < table.length; row++) {
    if (table.cell("metric", row) !== metric || table.cell("rank", row) !== 0) continue;
    const depth = table.cell("depth", row) as number;
    rows.push({
      label: table.cell("name", row)!,
      count: table.cell("calls", row),
      depth,
      indent: table.cell("indent", row),
      at: { table, row },
    });
  }
  return rows;
}

function mismatch(found: LabelledRow, expected: LabelledRow): string | undefined {
  const [label, wanted] = [indented(found), indented(expected)];
  if (label !== wanted) return `Mismatched prefix: ${label} vs. ${wanted}`;
  return figureMismatch(found, expected, ` for ${label}`);
}

/** Compares the call paths of one metric with what is expected of them. */
export async function validateTimemory(input: string, given: TimemoryOptions): Promise<Validation> {
  const options = parseOptions(timemoryOptions, given);
  const expected = expectedRows(options.labels, options.counts, options.depths);
  return judgeFiles([input], "timemory", { domains: [] }, (profile, transcript) => {
    const metrics = metricsOf(profile.tables("timemory_metric"));
    const metric = findMetric(metrics, options.metric);
    if (metric === undefined) {
      const present = list(metrics.map(quote)) || "none";
      return transcript.refuse(input, `there is no metric ${quote(options.metric)}; the file has ${present}`);
    }
    const rows = rowsOf(profile, metric);
    transcript.examined = expected.length;
    for (const row of options.print ? rows : []) transcript.stdout.push(formatRow(row));
    const failure = compareRows(input, rows, expected, mismatch, Boolean(options.strict));
    if (failure) transcript.failures.push(failure);
    transcript.stdout.push(failure?.message ?? `${input} validated`);
    return transcript.finish(1);
  });
}
