import { closeSync, openSync, statSync } from "node:fs";
import type { Domain } from "../../model/domains/index.js";
import { CONVERTED, traitsOf } from "../../model/format.js";
import { toInt } from "../../model/int.js";
import { carriesMessage } from "../../model/kinds.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { withScratchPath } from "../../support/scratch-folder.js";
import { quote } from "../../support/wording.js";
import { dropPlaceholders } from "../database-quirks.js";
import type { Reading } from "../reader.js";
import { type Archive, busyNodes, dumpArchive } from "./archive.js";
import { type Pair, pairEvents, readEvents } from "./events.js";

const CATEGORIES: readonly string[] = traitsOf({ format: "otf2" }).keeps!;
const EVENTS = "events";

/** `Thread 7`, or `Thread 7, Compute on GPU Agent-2, Queue 0`. A free is `at UNK 0`, which names no agent. */
function parseLocation(name: string) {
  const thread = /^Thread (\d+)/.exec(name)?.[1];
  return {
    name,
    thread: thread === undefined ? undefined : toInt(BigInt(thread)),
    agent: / (?:on|to|at) \w+ (\w+-\d+)/.exec(name)?.[1],
    isHost: !name.includes(","),
  };
}

type Lane = ReturnType<typeof parseLocation>;

/** Turns pairs of events into the tables of one process. */
class ProcessTables {
  private readonly builders = new Map<Domain, TableBuilder>();
  private complete = true;

  constructor(
    private readonly reading: Reading,
    private readonly strings: Map<number, string>,
    private readonly regions: Map<number, string | undefined>,
  ) {}

  add({ enter, leave }: Pair, lane: Lane): void {
    const { region, time, ordinal } = enter ?? leave!;
    const name = this.regions.get(region);
    if (!enter || !leave || name === undefined) {
      const what = name === undefined ? `region ${region}` : quote(name);
      const fault = name === undefined ? "is not defined" : enter ? "is never left" : "was never entered";
      const message = `the ${enter ? "Enter" : "Leave"} at ${time} on ${quote(lane.name)}: ${what} ${fault}`;
      this.reading.problems.add("broken-trace", message, { table: EVENTS, row: ordinal });
      this.complete = false;
      return;
    }
    let category = this.strings.get(enter.category!) ?? "none";
    // `rocpd convert` files scratch memory under allocations, and names a range by its function.
    if (category === "memory_allocation" && name.startsWith("SCRATCH_MEMORY_")) category = "scratch_memory";
    if (category === "marker_api" && carriesMessage(name)) this.reading.dialect = CONVERTED;
    const isKnown = CATEGORIES.includes(category);
    const builder = this.builder(isKnown ? (category as Domain) : "other_record");
    if (isKnown) {
      builder.writer(category === "memory_copy" ? "dst_agent_label" : "agent_label").set(lane.agent);
    } else {
      this.reading.noteUnchecked(`category ${category}`);
      builder.writer("kind").set(category);
    }
    builder.writer("name").set(name);
    builder.writer("thread").set(lane.thread);
    builder.writer("start").set(time);
    builder.writer("end").set(leave.time);
    builder.endRow(ordinal);
  }

  finish(): TableData[] {
    return Array.from(this.builders.values(), (builder) => ({
      ...builder.finish(),
      complete: this.complete,
    }));
  }

  private builder(domain: Domain): TableBuilder {
    const builder = this.builders.get(domain) ?? new TableBuilder(domain, { by: "row", table: EVENTS });
    this.builders.set(domain, builder);
    return builder;
  }
}

function clockTable([offset, length]: Archive["clocks"][number]): TableData {
  const builder = new TableBuilder("process", { by: "file" });
  builder.addRow({ init_time: toInt(BigInt(offset)), fini_time: toInt(BigInt(offset) + BigInt(length)) }, 0);
  return builder.finish();
}

function tablesOf(archive: Archive, descriptor: number, reading: Reading): TableData[][] {
  const strings = new Map(archive.strings);
  const regions = new Map(archive.regions.map(([ref, name]) => [ref, strings.get(name)]));
  const lanes = archive.locations.map((entry) => ({
    ...entry,
    ...parseLocation(strings.get(entry.name) ?? ""),
  }));
  // A device's location belongs to the device, so only its thread tells its process.
  const groups = new Map(lanes.filter((lane) => lane.isHost).map((lane) => [lane.thread, lane.group]));
  const processes = new Map<number, ProcessTables>();
  let before = 0;
  for (const lane of lanes) {
    const group = lane.isHost ? lane.group : (groups.get(lane.thread) ?? 0);
    const tables = processes.get(group) ?? new ProcessTables(reading, strings, regions);
    processes.set(group, tables);
    // Calls nest, while a device works in order.
    const pairs = pairEvents(readEvents(descriptor, before, lane.copied), lane.isHost ? "newest" : "oldest");
    for (const pair of pairs) tables.add(pair, lane);
    before += lane.copied;
    if (lane.read > lane.copied) reading.unchecked.add("events other than Enter and Leave");
    // The converter has its own names for memory, and counts one event pair at most on a device.
    if (/, Memory (De)?allocate/i.test(lane.name) || lane.copied > Number(lane.declared)) {
      reading.dialect = CONVERTED;
    }
  }
  const tables = Array.from(processes.values(), (process) => process.finish());
  for (const table of reading.dialect === CONVERTED ? tables.flat() : []) dropPlaceholders(table, reading);
  // The converter's clock spans all the databases that it was given, also those that left no event.
  if (tables.length > 1 || reading.dialect === CONVERTED) return tables;
  return [[...archive.clocks.slice(0, 1).map(clockTable), ...tables.flat()]];
}

export function readOtf2(reading: Reading): Promise<TableData[][]> {
  return withScratchPath(async (path) => {
    const archive = await dumpArchive(reading, path);
    reading.onProgress(statSync(reading.input.path).size);
    if (!archive) return [];
    reading.content = busyNodes(archive);
    const descriptor = openSync(path, "r");
    try {
      return tablesOf(archive, descriptor, reading);
    } finally {
      closeSync(descriptor);
    }
  });
}
