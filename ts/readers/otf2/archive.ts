import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { builtFile } from "../../assets.js";
import { callPython, PythonError, pythonInterpreter } from "../../python/python.js";
import { DamagedFile, type Reading } from "../reader.js";
import { checkAnchor, checkParts } from "./parts.js";

/** The binding reads a megabyte or two a second; this only ends a library that a damaged file has trapped. */
const BASE_SECONDS = 30;
const SECONDS_PER_MEGABYTE = 5;

/** Integers beyond 2^53 arrive as text. */
type Exact = number | string;

interface ArchiveLocation {
  id: Exact;
  name: number;
  group: number;
  /** Events: as its definition says, as its file holds, and those of them that are an Enter or a Leave. */
  declared: Exact;
  read: number;
  copied: number;
}

/** The definitions of an archive. Names are references into `strings`. */
export interface Archive {
  strings: [ref: number, text: string][];
  regions: [ref: number, name: number][];
  clocks: [offset: Exact, length: Exact][];
  locations: ArchiveLocation[];
  groups: [ref: number, node: number][];
  nodes: [ref: number, name: number, className: number][];
  domains: [node: number, domain: number][];
}

/** A machine or a device. An OTF2 file's `content` is those that have events. */
export interface SystemNode {
  name: string;
  className: string;
  isAccelerator: boolean;
}

const ACCELERATOR_DEVICE = 7;

export function busyNodes({ strings, locations, groups, nodes, domains }: Archive): SystemNode[] {
  const [texts, nodeOf] = [new Map(strings), new Map(groups)];
  const busy = new Set(locations.filter(({ copied }) => copied > 0).map(({ group }) => nodeOf.get(group)));
  const accelerators = new Map(domains.filter(([, domain]) => domain === ACCELERATOR_DEVICE));
  return nodes
    .filter(([ref]) => busy.has(ref))
    .map(([ref, name, className]) => ({
      name: texts.get(name) ?? "",
      className: texts.get(className) ?? "",
      isAccelerator: accelerators.has(ref),
    }));
}

type Dump =
  | { outcome: "no-binding" }
  | { outcome: "damaged"; part: string; reason: string }
  | ({ outcome: "read"; categorized: boolean; declared: Exact; read: number } & Archive);

function damageOf(stem: string, part: string, reason: string): DamagedFile {
  const name = basename(stem) + part;
  return new DamagedFile(existsSync(stem + part) ? `${name} is malformed (${reason})` : `${name} is missing`);
}

function requireAll(what: string, part: string, { read, declared }: { read: number; declared: Exact }): void {
  // `rocpd convert` declares too few events, so only a lack is damage.
  if (read < Number(declared)) {
    throw new DamagedFile(`truncated: ${part} holds ${read} of its ${declared} ${what}`);
  }
}

/** Has the binding copy the events to `target`. Undefined, with a problem noted, if the file is left unread. */
export async function dumpArchive(reading: Reading, target: string): Promise<Archive | undefined> {
  const { input, problems } = reading;
  const leaveUnread = (kind: "unavailable" | "foreign", why: string) => void problems.add(kind, why, {});
  const anchor = resolve(input.path);
  checkAnchor(anchor);
  if (!anchor.endsWith(".otf2")) {
    return leaveUnread("unavailable", "OTF2 is read only from an uncompressed archive, named *.otf2");
  }
  const stem = anchor.slice(0, -".otf2".length);
  const timeoutSeconds = Math.ceil(BASE_SECONDS + (SECONDS_PER_MEGABYTE * checkParts(stem)) / 2 ** 20);

  let dump: Dump;
  try {
    const call = { script: builtFile("otf2_dump.py"), name: "dump", keywords: { anchor, target } };
    dump = await callPython({ ...call, timeoutSeconds });
  } catch (error) {
    if (!(error instanceof PythonError)) throw error;
    if (error.kind === "crash" || error.kind === "timeout") {
      throw new DamagedFile(`the OTF2 library cannot read it: ${error.message}`);
    }
    return leaveUnread("unavailable", `OTF2 is read with Python and \`pip install otf2\`: ${error.message}`);
  }
  if (dump.outcome === "no-binding") {
    const install = `\`${pythonInterpreter()} -m pip install otf2\``;
    return leaveUnread("unavailable", `OTF2 is read through its Python binding; install it with ${install}`);
  }
  if (dump.outcome === "damaged") throw damageOf(stem, dump.part, dump.reason);
  requireAll("definitions", `${basename(stem)}.def`, dump);
  if (!dump.categorized) return leaveUnread("foreign", `${input.name} is OTF2, but not rocprofv3's`);
  for (const location of dump.locations)
    requireAll("events", `${basename(stem)}/${location.id}.evt`, location);
  return dump;
}
