import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { SDK_FORMATS, traitsOf } from "../model/format.js";
import { parseCsvName } from "./csv/names.js";
import type { Candidate, Unread } from "./reader.js";
import { READERS } from "./registry.js";
import type { Entry } from "./walk.js";

export const THREAD_TRACE_FOLDER = /^ui_output_agent_\d+_dispatch_\d+$/;

const BY_NAME: readonly [RegExp, string][] = [
  [/\.att$/, "a thread trace"],
  [/^(stats_)?ui_output_agent_\d+_dispatch_\d+(\.csv)?$/, "a decoded thread trace"],
  [/code_object_id_\d+\.out$/, "a code object of a thread trace"],
  [/\.(nsys-rep|ncu-rep|qdrep|nvvp)$/, "the output of an NVIDIA profiler"],
];

const BY_CONTENT: readonly [name: RegExp, content: RegExp, what: string][] = [
  [
    /\.db$/i,
    /^SQLite format 3.*CREATE TABLE "?(A|KERN|HSA|HIP|OPS|COPY|rocTX)\b[^)]*(KernelName|BeginNs)/s,
    "the database of rocprof v1, which repeats its CSV and JSON",
  ],
  [/\.(rpd|db)$/i, /^SQLite format 3.*CREATE TABLE[^(]*"?rocpd_(api|op)\b/s, "a database of the RPD tracer"],
  [
    /_trace\.csv$/i,
    /^(?=[^\n]*\b(kind|domain)\b)[^\n]*start.timestamp[^\n]*\n./i,
    "a trace whose kind of record is not known",
  ],
  [/\.csv$/i, /^[^\n]*Calls"?,"?DURATION \(nsec\)/, "a table of `rocpd summary` in CSV"],
];

/** timemory's table in text. */
const SYSTEM_TABLE = /^\|-{20,}\|\r?\n.*\n\|[-|]+\r?\n\| +LABEL +\|/;

const MAY_BE_RENAMED = /\.(csv|json|pb|pftrace|db)(\.[\w~-]+)?~?$/i;
const PACKED = /\.(zst|xz|bz2|lz4|zip|7z|tgz|tar)$/i;
const UNFINISHED = /\.(tmp|part|partial)$/i;

function hasNameOfOutput(baseName: string): boolean {
  return (
    /(^|_)results\.(json|db|otf2)$|\.(pftrace|rpdb|pt\.trace\.json)$|perfetto-trace.*\.proto$/i.test(
      baseName,
    ) || parseCsvName(baseName) !== undefined
  );
}

function whatItIs(candidate: Candidate): string | undefined {
  const { path, baseName, head } = candidate;
  const text = () => head().toString("latin1");
  const known =
    BY_NAME.find(([name]) => name.test(baseName))?.[1] ??
    BY_CONTENT.find(([name, content]) => name.test(baseName) && content.test(text()))?.[2];
  if (known) return known;
  if (basename(dirname(path)) === ".rocprofv3" && baseName.endsWith(".dat"))
    return "a temporary file that rocprofv3 leaves when it is killed";
  if (baseName.endsWith(".txt") && SYSTEM_TABLE.test(text()) && !existsSync(path.replace(/txt$/, "json")))
    return "a table of rocprof-sys in text, without its JSON";
  for (const reader of READERS) {
    const what = reader.whyNotRead?.(candidate);
    if (what) return what;
  }
  return undefined;
}

/** The format that it would be read as, if the user named it. */
function labelByContent(candidate: Candidate): string | undefined {
  if (
    !MAY_BE_RENAMED.test(candidate.baseName) ||
    UNFINISHED.test(candidate.baseName) ||
    candidate.head().length === 0
  )
    return undefined;
  const reader = READERS.find(
    ({ format, claim }) =>
      (SDK_FORMATS.includes(format) || format === "pytorch") &&
      claim({ ...candidate, baseName: "renamed", named: true }) !== undefined,
  );
  return reader && traitsOf(reader).label;
}

/** For what is no regular file, whose content cannot be asked. */
function judgeUnopened({ name, stats, failure }: Entry, baseName: string): Unread | undefined {
  const lost = (reason: string): Unread => ({ file: name, reason, severity: "warning" });
  if (stats?.isDirectory()) return failure && baseName !== "lost+found" ? lost(failure) : undefined;
  if (stats) return hasNameOfOutput(baseName) ? lost("not a regular file, so it is not read") : undefined;
  // Without an extension, it may have been the folder of a run.
  const mayBeOutput = hasNameOfOutput(baseName) || !/^\.|\.[a-z]\w{0,6}(\.[\d.]+)?$/i.test(baseName);
  return mayBeOutput ? lost(failure ?? "a link that leads nowhere, or that may not be followed") : undefined;
}

/** Says why a file that no reader claims is not read. Nothing for what looks like a user's own. */
export function judgeUnclaimed(entry: Entry, candidate: Candidate): Unread | undefined {
  const { name: file, path, stats } = entry;
  const { baseName } = candidate;
  const label = stats?.isFile() ? labelByContent(candidate) : undefined;
  const renamed = label && `a profile (${label}) under a name that is no run's; give its path to check it`;
  const what = renamed ?? whatItIs(candidate);
  if (what) return { file, reason: `not read: ${what}` };
  if (!stats?.isFile()) return judgeUnopened(entry, baseName);
  const stem = (text: string) => text.replace(/\.\w+$/, "");
  if (/_results\.def$/.test(baseName) && !existsSync(`${stem(path)}.otf2`))
    return { file, reason: "not read: its OTF2 archive has lost the anchor file", severity: "warning" };
  const isPacked = PACKED.test(baseName);
  if ((isPacked || UNFINISHED.test(baseName)) && hasNameOfOutput(stem(baseName))) {
    const reason = `not read: ${isPacked ? "only gzip is unpacked" : "its writer has not finished it"}`;
    return { file, reason, ...(!existsSync(stem(path)) && { severity: "warning" }) };
  }
  return undefined;
}
