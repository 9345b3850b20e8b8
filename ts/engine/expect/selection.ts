import { collectedCounters } from "../../formula/fields/counter-fields.js";
import type { Selectable } from "../../formula/fields/field.js";
import { fieldOf, isCounter } from "../../formula/fields/fields.js";
import { Frame } from "../../formula/fields/frame.js";
import type { Value } from "../../formula/value.js";
import { isDomain } from "../../model/domains/index.js";
import { FORMAT_LABELS } from "../../model/format.js";
import type { MergedTable } from "../../model/passes/merged-table.js";
import type { Profile } from "../../model/profile.js";
import { laterPasses } from "../../model/replay.js";
import type { Table } from "../../model/table.js";
import { ascending } from "../../support/ascending.js";
import { didYouMean } from "../../support/suggest.js";
import { list, shorten } from "../../support/wording.js";
import type { Query } from "./compile.js";
import { firstUnmet } from "./tallies.js";

export interface Selection {
  frames: Frame[];
  /** Set if there are records, but no file has the columns that are needed. */
  lack?: { message: string; file: string; isOfCounter: boolean };
}

function whyLacking(frame: Frame, names: readonly string[], { given }: Query): string {
  const counter = names.find((name) => isCounter(frame.domain, name));
  if (counter && frame.domain === "merged_dispatch") {
    const isAlone = (frame.table as MergedTable).lineup.passes.length === 1;
    const advice = isAlone ? " (this run is its only pass: join others with --runs-are passes)" : "";
    return `no pass has the counter ${counter}${advice}${didYouMean(counter, collectedCounters(frame))}`;
  }
  if (counter) return `the run has no counter ${counter}${didYouMean(counter, collectedCounters(frame))}`;
  if (names.includes("pass")) return "the run is in no pmc_<n> or pass_<n> folder, so it has no pass";
  const files = given.format ? `${FORMAT_LABELS[given.format]} file` : "file";
  return `no ${files} of the run records ${list(names)} for ${frame.domain}`;
}

function selectDomain(query: Query, domain: Selectable, profile: Profile): Selection {
  const { format } = query.given;
  const columns = query.columns.filter(({ text }) => fieldOf(domain, text));
  const wanted = [...new Set(columns.map(({ text }) => text))];
  const needed = wanted.filter((name) => !columns.some(({ text, isProbed }) => isProbed && text === name));
  const joinsPasses = !wanted.includes("replay_pass");
  const frames = isDomain(domain)
    ? profile
        .tables(domain)
        .flatMap((table) =>
          format && table.file.format !== format ? [] : new Frame(profile, domain, table, joinsPasses),
        )
    : [new Frame(profile, domain)];
  const having = (names: readonly string[]) => (frame: Frame) => names.every((name) => frame.column(name));
  const best = frames.find(having(wanted)) ?? frames.find(having(needed));
  if (best && isDomain(domain)) {
    // One format may hold a domain in several tables, and all of them count.
    const isPeer = (table: Table) =>
      table.file === best.table!.file || profile.sourceOf(table) === profile.sourceOf(best.table!);
    return { frames: frames.filter(({ table }) => isPeer(table!)) };
  }
  const [richest] = frames;
  if (best || !richest) return { frames };
  const lacking = needed.filter((name) => !richest.column(name));
  const isOfCounter = lacking.some((name) => isCounter(domain, name));
  return {
    frames: [],
    lack: { message: whyLacking(richest, lacking, query), file: richest.locate(0).file, isOfCounter },
  };
}

/** Each record of the query's domains once, from the richest format that has the columns. */
export function select(query: Query, profile: Profile): Selection {
  const parts = query.domains.map((domain) => selectDomain(query, domain, profile));
  return parts.find(({ lack }) => lack) ?? { frames: parts.flatMap(({ frames }) => frames) };
}

/** False if the query gets all it needs from the files that are intact. */
export function mayNeedDamagedFile(query: Query, profile: Profile): boolean {
  if (!profile.files.some(({ problems }) => problems.damaged)) return false;
  return query.domains.some(
    (domain) =>
      isDomain(domain) &&
      (query.columns.some(({ text }) => fieldOf(domain, text)?.isJoined) ||
        selectDomain(query, domain, profile).frames.length === 0),
  );
}

function orderOf({ order }: Query, frame: Frame): (row: number) => Value {
  if (order) return frame.reader(order);
  const time = frame.column("start") ?? frame.column("timestamp") ?? frame.column("dispatch_id");
  return (row) => time?.get(row);
}

/** Visits the rows that meet `where`, in order if the query has a sequence. */
export function eachSelected(
  query: Query,
  frames: readonly Frame[],
  visit: (frame: Frame, row: number) => void,
): void {
  const kept: { frame: Frame; row: number; key: Exclude<Value, undefined> }[] = [];
  for (const frame of frames) {
    const keyOf = query.isOrdered && orderOf(query, frame);
    const later = frame.joinsPasses && laterPasses(frame.table!);
    const skipped = later && later.size > 0 ? later : undefined;
    for (let row = 0; row < frame.length; row++) {
      if (skipped?.has(row) || firstUnmet(query.where, frame, row)) continue;
      if (keyOf) kept.push({ frame, row, key: keyOf(row) ?? 0 });
      else visit(frame, row);
    }
  }
  kept.sort((a, b) => ascending(a.key, b.key));
  for (const { frame, row } of kept) visit(frame, row);
}

const MAX_CANDIDATES = 2000;

/** Suggests the nearest spelling when `where` asks for text that no record has. */
export function nearestText({ where }: Query, frames: readonly Frame[]): string {
  for (const { subject, matcher } of where) {
    if (typeof matcher.only !== "string") continue;
    const texts = frames.flatMap((frame) => [...(frame.column(subject.text)?.distinct() ?? [])]) as string[];
    if (texts.includes(matcher.only)) continue;
    return didYouMean(
      matcher.only,
      texts.slice(0, MAX_CANDIDATES).map((text) => shorten(text)),
    );
  }
  return "";
}
