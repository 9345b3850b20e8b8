import type { CsvKind } from "../../model/csv-kinds.js";
import { domainOfKind } from "../../model/kinds.js";
import { byteOrderMarkLength } from "../text-bytes.js";
import { findHeader } from "./header.js";
import type { KnownHeader } from "./known-header.js";
import { splitRow } from "./split.js";

/** The columns that rocprofv3's trace files share. */
const OTHER_KIND: CsvKind = {
  domain: "other_record",
  required: { start_timestamp: "start", end_timestamp: "end" },
  optional: {
    kind: "kind",
    domain: "kind",
    function: "name",
    operation: "operation",
    process_id: "pid",
    thread_id: "thread",
    correlation_id: "correlation_id",
  },
};

const kindColumn = (names: readonly string[]) =>
  names.findIndex((name) => /^\s*(kind|domain)\s*$/i.test(name));

/** The header of a file whose first record is of a kind that no domain stands for, such as `OMPT`. */
export function findOtherHeader(bytes: Buffer): KnownHeader | undefined {
  const header = findHeader(bytes, byteOrderMarkLength(bytes), (names) =>
    Number(kindColumn(names) >= 0 && Object.keys(OTHER_KIND.required).every((name) => names.includes(name))),
  );
  if (!header) return undefined;
  const [firstRow = ""] = bytes
    .toString("latin1", header.end, header.end + 4096)
    .trimStart()
    .split(/[\r\n]/, 1);
  const kind = splitRow(firstRow, header.separator)?.[kindColumn(header.names)]?.trim() ?? "";
  return /^[A-Z][A-Z\d_]*$/.test(kind) && !domainOfKind(kind)
    ? { ...header, kind: OTHER_KIND, missing: [] }
    : undefined;
}
