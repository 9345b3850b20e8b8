import { API_DOMAINS, type ColumnName } from "../../model/domains/index.js";
import { CONVERTED } from "../../model/format.js";
import { type Int, low32 } from "../../model/int.js";
import { isFree } from "../../model/kinds.js";
import { laterPasses } from "../../model/replay.js";
import type { Table } from "../../model/table.js";
import { printingError, standsFor } from "../shared/counter-values.js";
import { OverlapRepair } from "../shared/overlap-repair.js";
import type { Allowance, Sides } from "./allowance.js";
import { CONVERTED_ALLOWANCES } from "./converted.js";
import { kernelNameMatcher } from "./kernel-names.js";

const isKernelSlices = (table: Table) =>
  table.file.format === "perfetto" && table.domain === "kernel_dispatch";
const isFromRocpd = ({ file }: Table) => file.format === "rocpd" || file.dialect === CONVERTED;
const bothHave = ({ ours, theirs }: Sides, name: ColumnName) => ours.column(name) && theirs.column(name);

/** The bits of each word that the JSON's bit fields cover. */
const KNOWN_BITS: Partial<Record<ColumnName, number>> = { capability: 30, sdma_fw_version: 16 };

export const ALLOWANCES: readonly Allowance[] = [
  ...CONVERTED_ALLOWANCES,
  {
    // The Perfetto writer moves the edges of overlapping kernels.
    columns: ["start", "end"],
    allow({ ours, theirs }, column) {
      if (!isKernelSlices(ours) || isKernelSlices(theirs)) return undefined;
      const repair = new OverlapRepair(theirs);
      return (time, _, __, row) =>
        time !== undefined && repair.explains(column as "start" | "end", row, time as Int);
    },
  },
  {
    // A kernel slice is named by its symbol, whatever the options for names were.
    columns: ["name"],
    allow(sides) {
      if (!isKernelSlices(sides.ours)) return undefined;
      if (bothHave(sides, "symbol_name") && sides.ours.file.dialect !== CONVERTED) return "ignore";
      return kernelNameMatcher(sides.ours, sides.theirs, sides.profile);
    },
  },
  {
    columns: ["symbol_name"],
    allow: ({ ours }) => (isKernelSlices(ours) && ours.file.dialect === CONVERTED ? "ignore" : undefined),
  },
  {
    // Where the name is the operation, one of the two is enough.
    columns: ["name"],
    allow(sides) {
      const isOperation = !["marker_api", "kernel_dispatch", "counter_collection", "counter_value"].includes(
        sides.ours.domain,
      );
      return isOperation && bothHave(sides, "operation") ? "ignore" : undefined;
    },
  },
  {
    // rocpd keeps a call of no length as a sample, which has a marker's message but no function's name.
    columns: ["name", "operation"],
    allow({ ours }, column) {
      if (ours.file.format !== "rocpd" || !API_DOMAINS.includes(ours.domain)) return undefined;
      const isMessage = column === "name" && ours.domain === "marker_api";
      return (lost, other, row) =>
        lost === undefined &&
        ours.cell("duration", row) === 0 &&
        (!isMessage || /^(roctx\w+)?$/.test(String(other)));
    },
  },
  {
    // rocpd keeps one pair of times for a dispatch, however often it was replayed.
    columns: ["start", "end"],
    allow({ ours, theirs }) {
      if (!isFromRocpd(ours) || theirs.domain !== "counter_value" || isFromRocpd(theirs)) return undefined;
      const later = laterPasses(theirs.parent!);
      if (later.size === 0) return undefined;
      const firsts = new Set(later.values());
      return (_, __, ___, row) => later.has(theirs.parentRow(row)) || firsts.has(theirs.parentRow(row));
    },
  },
  {
    // The first rocpd writers dropped from any text what might end an SQL statement.
    columns: ["name", "symbol_name", "truncated_name", "command"],
    allow({ ours }, column) {
      if (!isFromRocpd(ours)) return undefined;
      const dropped = column === "command" ? /[;\b\t-\r]/g : /;/g;
      return (text, original) =>
        typeof original === "string" && (text ?? "") === original.replace(dropped, "");
    },
  },
  {
    // JSON has no text for a sample that was not decoded, and the CSV gives its address.
    columns: ["comment"],
    allow:
      ({ theirs }) =>
      (comment, _, __, row) =>
        theirs.cell("instruction_index", row) === -1 &&
        /^Unrecognized code object id\D*(\d+)$/.exec(String(comment))?.[1] ===
          String(theirs.cell("code_object_offset", row)),
  },
  {
    // Products are written modulo 2^32.
    columns: ["grid_size", "workgroup_size"],
    allow(sides) {
      if (bothHave(sides, "grid_x")) return "ignore";
      return (ours, theirs) => theirs !== undefined && ours === low32(theirs as Int);
    },
  },
  {
    // A type that follows from the agent would only repeat a difference in the agent.
    columns: ["agent_type"],
    allow({ ours, theirs }) {
      if (!ours.stores("agent_type") && !theirs.stores("agent_type")) return "ignore";
      return (...types) => types.slice(0, 2).every((type) => type !== "CPU" && type !== "GPU");
    },
  },
  {
    // A free has no agent, which ROCm 6 writes as 0. rocpd omits or fills in the agent of any free.
    columns: ["agent"],
    allow({ ours }) {
      if (ours.domain !== "memory_allocation" && ours.domain !== "scratch_memory") return undefined;
      const isVague = isFromRocpd(ours);
      return (_, __, row) =>
        isFree(ours.cell("name", row) ?? "") && (isVague || ours.cell("agent_label", row) === "0");
    },
  },
  {
    columns: ["value"],
    allow:
      ({ ours, theirs }) =>
      (value, exact, _, theirRow) =>
        typeof value === "number" &&
        typeof exact === "number" &&
        standsFor(
          ours,
          value,
          exact,
          Number(theirs.cell("instances", theirRow) ?? 1),
          printingError(theirs, exact),
        ),
  },
  {
    columns: ["address"],
    allow:
      () =>
      (...cells) => {
        const [ours, theirs] = cells.map((cell) => String(cell).toLowerCase().replace(/^0x0*/, ""));
        return ours === theirs;
      },
  },
  {
    columns: ["capability", "sdma_fw_version"],
    allow({ ours }, column) {
      if (ours.file.format !== "csv") return undefined;
      return (word, fields) => word !== undefined && low32(word as Int) % 2 ** KNOWN_BITS[column]! === fields;
    },
  },
];
