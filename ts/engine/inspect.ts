import { RECORD_DOMAINS } from "../model/domains/index.js";
import type { ProfileFile } from "../model/file.js";
import type { Format } from "../model/format.js";
import { describePlace } from "../model/location.js";
import type { Profile } from "../model/profile.js";
import { findRuns } from "../readers/discover.js";
import type { PathInput } from "../readers/inputs.js";
import { readRun } from "../readers/read-run.js";

export interface FileSummary {
  file: string;
  run: string;
  format: Format;
  dialect?: string;
  /** Records by domain; the slices of a trace that is not rocprofv3's, by category. */
  records: Record<string, number>;
  /** Rows of the tables that describe the records. */
  tables: Record<string, number>;
  /** Keys, columns, tables and record kinds that no rule looks at, as they are newer than this version. */
  notChecked: string[];
  /** Why it could not be read. */
  error?: string;
  /** Why it was left unread, though it is not damaged. */
  skipped?: string;
}

export interface Inspection {
  schemaVersion: 1;
  files: FileSummary[];
  /** What was named, or looks like profiler output, and is in no run. */
  ignored?: { file: string; reason: string }[];
}

function summarize(file: ProfileFile, profile: Profile): FileSummary {
  const records = new Map<string, number>();
  const tables = new Map<string, number>();
  const tally = (counts: Map<string, number>, key: string, rows: number) =>
    counts.set(key, (counts.get(key) ?? 0) + rows);
  for (const table of profile.sources.flatMap((source) => source.tables)) {
    if (table.file !== file || table.length === 0) continue;
    if (table.domain === "slice") {
      for (let row = 0; row < table.length; row++) tally(records, table.cell("category", row) ?? "", 1);
    } else {
      tally(RECORD_DOMAINS.includes(table.domain) ? records : tables, table.domain, table.length);
    }
  }
  const damage = file.problems.damaged?.examples[0];
  const place = damage && describePlace(damage.place);
  const skipped = (file.problems.unavailable ?? file.problems.foreign)?.examples[0]?.message;
  return {
    file: file.name,
    run: profile.name,
    format: file.format,
    ...(file.dialect && { dialect: file.dialect }),
    records: Object.fromEntries(records),
    tables: Object.fromEntries(tables),
    notChecked: [...file.unchecked],
    ...(damage && { error: place ? `${damage.message} (${place})` : damage.message }),
    ...(skipped && { skipped }),
  };
}

/** Says what each file at these paths is and holds, without judging it. */
export async function inspect(paths: PathInput | readonly PathInput[]): Promise<Inspection> {
  const files: FileSummary[] = [];
  const { runs, ignored } = await findRuns(paths);
  for (const run of runs) {
    const profile = await readRun(run, { domains: [] });
    files.push(...profile.files.map((file) => summarize(file, profile)));
  }
  return { schemaVersion: 1, files, ...(ignored.length > 0 && { ignored }) };
}
