import { snapshotRecord, wholeCells } from "../../model/describe.js";
import { compareInts } from "../../model/int.js";
import type { Profile } from "../../model/profile.js";
import { type Finding, isFailure, type RuleResult, type Span, type Timeline } from "../../model/report.js";
import { tellApart } from "../../support/tell-apart.js";
import { shorten } from "../../support/wording.js";
import { type Interval, type Neighbour, nearestRecords } from "./nearest.js";
import { timedTables } from "./timed-tables.js";

const SPANS_PER_DOMAIN = 24;
/** The window reaches to this many records of the finding's own domain, if they are not too far. */
const OWN_NEIGHBOURS = 8;
/** How far the window reaches on each side, in lengths of the finding's records. */
const REACH = { least: 0.25, most: 4 };
const MAX_NAME = 100;

type Cells = Partial<Record<string, string>>;

function laneOf(domain: string, { agent, queue, thread, track, dst_agent }: Cells): string {
  if (domain === "kernel_dispatch") {
    const parts = [agent && `agent ${agent}`, queue && `queue ${queue}`].filter(Boolean);
    return parts.join(", ") || (track ?? "kernels");
  }
  if (domain === "memory_copy") return dst_agent ? `copies to agent ${dst_agent}` : "copies";
  return thread ? `thread ${thread}` : (track ?? domain);
}

/** Nothing for a record without times. A counter is shown as the kernel that it was collected on. */
function spanOf(recordDomain: string, cells: Cells): Span[] {
  const { name, start, end, dispatch_id } = cells;
  if (start === undefined || end === undefined) return [];
  const domain =
    dispatch_id !== undefined || recordDomain.includes("counter") ? "kernel_dispatch" : recordDomain;
  const lane = shorten(laneOf(domain, cells), MAX_NAME);
  return [{ lane, domain, name: name ?? domain, start, end }];
}

const isSameSpan = (a: Span, b: Span) =>
  a.domain === b.domain && a.lane === b.lane && a.start === b.start && a.end === b.end;

/** A finding's records. The versions that agree on the times are there once. */
function spansAtFault({ records = [] }: Finding): Span[] {
  const spans = records
    .slice(0, SPANS_PER_DOMAIN)
    .flatMap((record) =>
      spanOf(record.domain, wholeCells(record)).map((span) => ({ ...span, file: record.location.file })),
    );
  return spans.filter((span, index) => spans.findIndex((other) => isSameSpan(span, other)) === index);
}

function boundsOf(spans: readonly Span[]): [bigint, bigint] {
  const times = spans.flatMap(({ start, end }) => [BigInt(start), BigInt(end)]).sort(compareInts);
  return [times[0]!, times.at(-1)!];
}

function intervalOf(spans: readonly Span[]): Interval {
  const [from, to] = boundsOf(spans);
  return { from: Number(from), to: Number(to) };
}

function spansOf(neighbours: readonly Neighbour[]): Span[] {
  return neighbours.flatMap((neighbour) =>
    spanOf(neighbour.table.domain, wholeCells(snapshotRecord(neighbour))),
  );
}

/** In nanoseconds. A record without a length gives no scale, so its neighbours alone decide. */
function reachOf(length: number, toNeighbours = 0): number {
  if (length === 0) return Math.max(1, toNeighbours);
  return Math.ceil(Math.max(REACH.least * length, Math.min(toNeighbours || Infinity, REACH.most * length)));
}

/** `byDomain` has one record more of each domain than is shown, which tells whether any was left out. */
function windowAround(atFault: Span[], byDomain: Neighbour[][]): Omit<Timeline, "rule" | "finding"> {
  const [from, to] = boundsOf(atFault);
  const domainOf = (neighbours: Neighbour[]) => spansOf(neighbours.slice(0, 1))[0]?.domain;
  const own = byDomain.find((neighbours) => domainOf(neighbours) === atFault[0]!.domain);
  const reach = reachOf(Number(to - from), own?.slice(0, OWN_NEIGHBOURS + 1).at(-1)?.gap);
  const inside = byDomain.map((neighbours) => neighbours.filter(({ gap }) => gap <= reach));
  const around = inside.flatMap((neighbours) => spansOf(neighbours.slice(0, SPANS_PER_DOMAIN)));
  // Each faulty record hides only one equal neighbour, so that a doubled record is drawn twice.
  for (const span of atFault) {
    const index = around.findIndex((other) => isSameSpan(span, other));
    if (index >= 0) around.splice(index, 1);
  }
  const spans = [...atFault, ...around];
  const labelOf = tellApart(
    spans.map(({ name }) => name),
    MAX_NAME,
  );
  return {
    // No clock reads below 0.
    start: String(from >= 0 && from < reach ? 0 : from - BigInt(reach)),
    end: String(to + BigInt(reach)),
    spans: spans.map((span) => ({ ...span, name: labelOf(span.name) })),
    thinned: inside
      .filter(({ length }) => length > SPANS_PER_DOMAIN)
      .map((neighbours) => domainOf(neighbours)!),
  };
}

/** Every rule's first finding comes before any rule's second, and failures before warnings. */
export function timelinesOf(profile: Profile, results: readonly RuleResult[], limit: number): Timeline[] {
  const chosen = [...results]
    .sort((a, b) => Number(isFailure(b)) - Number(isFailure(a)))
    .flatMap(({ rule, findings }) =>
      findings.map((each, finding) => ({ rule, finding, atFault: spansAtFault(each) })),
    )
    .filter(({ atFault }) => atFault.length > 0)
    .sort((a, b) => a.finding - b.finding)
    .slice(0, limit);
  if (chosen.length === 0) return [];
  const intervals = chosen.map(({ atFault }) => intervalOf(atFault));
  const tables = timedTables(profile);
  const nearest = [...new Set(tables.map(({ domain }) => domain))].map((domain) =>
    nearestRecords(
      tables.filter((table) => table.domain === domain),
      intervals,
      SPANS_PER_DOMAIN + 1,
    ),
  );
  return chosen.map(({ rule, finding, atFault }, index) => ({
    rule,
    finding,
    ...windowAround(
      atFault,
      nearest.map((ofDomain) => ofDomain[index]!),
    ),
  }));
}
