import { basename, dirname, resolve } from "node:path";
import { parseAgentLabel } from "../../model/agent-label.js";
import { type Cell, computedColumn } from "../../model/column.js";
import type { ColumnName } from "../../model/domains/index.js";
import { AXES } from "../../model/domains/index.js";
import { idOrder } from "../../model/id-order.js";
import { numberOfPass, passFolderOf } from "../../model/passes/names.js";
import type { Profile } from "../../model/profile.js";
import { laterPasses } from "../../model/replay.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import { sha256Of, sizeOfFile } from "../functions.js";
import { parseNumber } from "../value.js";
import { callPathField } from "./call-path.js";
import { countersField } from "./counter-fields.js";
import type { Field, Records, Selectable } from "./field.js";
import { RANGE_FIELDS } from "./ranges.js";
import { stableName } from "./stable-name.js";

type Fields = Record<string, Field>;

const SOURCE_LINE = /^(.*):(\d+)$/s;

function ofRun(type: Field["type"], cellOf: (records: Records) => Cell | undefined): Field {
  return {
    type,
    open(records) {
      const cell = cellOf(records);
      return cell === undefined ? undefined : computedColumn(records.length, () => cell);
    },
  };
}

function ofRow(type: Field["type"], cellOf: (records: Records, row: number) => Cell | undefined): Field {
  return { type, open: (records) => computedColumn(records.length, (row) => cellOf(records, row)) };
}

function fromText(type: Field["type"], name: string, convert: (text: string) => Cell | undefined): Field {
  return { type, open: ({ table }) => table!.column(name as "text")?.map(convert) };
}

/** The number of the `pmc_2` or `pass_2` folder that a run lies in. */
export function passNumberOf({ files }: Profile): number | undefined {
  const folder = passFolderOf(files[0]?.name ?? "");
  return folder === undefined ? undefined : numberOfPass(folder);
}

/** The columns that every record of a run has in common. */
export const RUN_FIELDS: Fields = {
  run: ofRun("text", ({ profile }) => profile.name),
  folder: ofRun("text", ({ profile }) => dirname(profile.files[0]?.name ?? profile.name)),
  pass: ofRun("number", ({ profile }) => passNumberOf(profile)),
};

function fileFields(pathOf: (records: Records, row: number) => string): Fields {
  return {
    bytes: ofRow("number", (records, row) => sizeOfFile(pathOf(records, row))),
    sha256: ofRow("text", (records, row) => {
      const path = pathOf(records, row);
      return sizeOfFile(path) === undefined ? undefined : sha256Of(path);
    }),
  };
}

const OWN_FIELDS: Partial<Record<Selectable, Fields>> = {
  run: { name: RUN_FIELDS.run! },
  file: {
    name: ofRow("text", ({ profile }, row) => basename(profile.files[row]!.name)),
    format: ofRow("text", ({ profile }, row) => profile.files[row]!.format),
    ...fileFields(({ profile }, row) => profile.files[row]!.path),
  },
  saved_file: fileFields(({ table }, row) =>
    resolve(dirname(table!.file.path), table!.cell("name", row) ?? ""),
  ),
  merged_dispatch: { folder: RUN_FIELDS.run!, pass: ofRun("number", () => undefined) },
  marker_api: { stable_name: fromText("text", "name", stableName) },
  agent: { agent: { type: "number", open: ({ table }) => table!.column("logical_node_id") } },
};

function dimensions(prefix: string): Field {
  return {
    type: "text",
    open({ table, length }) {
      const [x, y, z] = AXES.map((axis) => table!.column(`${prefix}_${axis}` as ColumnName));
      if (!x || !y || !z) return undefined;
      // In a PyTorch trace, the kernels of a graph have no sizes.
      return computedColumn(length, (row) =>
        x.get(row) === undefined ? undefined : `${x.get(row)}x${y.get(row)}x${z.get(row)}`,
      );
    },
  };
}

/** Counts as `--kernel-iteration-range` does: from 1, for each kernel, over all its dispatches. A replayed one counts once. */
const iterationField: Field = {
  type: "number",
  isJoined: true,
  open({ profile, table, length }) {
    const traced = table!.domain === "kernel_dispatch" ? table : profile.companion(table!, "kernel_dispatch");
    const [ids, ownIds] = [traced?.column("dispatch_id"), table!.column("dispatch_id")];
    const kernels = traced?.column("kernel_id") ?? traced?.column("name");
    if (!ids || !ownIds || !kernels) return undefined;
    const [{ rowAt }, later] = [idOrder(ids), laterPasses(traced!)];
    const iterations = new Uint32Array(ids.length);
    const counts = new Map<Cell | undefined, number>();
    for (let position = 0; position < ids.length; position++) {
      const row = rowAt(position);
      const kernel = kernels.get(row);
      if (!later.has(row)) counts.set(kernel, (counts.get(kernel) ?? 0) + 1);
      iterations[row] = counts.get(kernel)!;
    }
    const [index, probe] = [indexOf(ids), [ownIds]];
    const rowOf = table!.rowsIn(traced!);
    return computedColumn(length, (row) => {
      const found = rowOf ? rowOf(row) : index.first(probe, row);
      return found === NO_ROW ? undefined : iterations[found];
    });
  },
};

/** The columns that follow from a domain's stored ones, or from the rest of the run. */
export function derivedFields(domain: Selectable, stores: (name: string) => boolean): Fields {
  const isDispatch =
    domain === "kernel_dispatch" || domain === "counter_collection" || domain === "merged_dispatch";
  return {
    ...Object.fromEntries(Object.entries(RUN_FIELDS).filter(([name]) => !stores(name))),
    ...(!stores("domain") && { domain: ofRun("text", (records) => records.domain) }),
    ...(stores("correlation_id") && { call_path: callPathField, ...(stores("start") && RANGE_FIELDS) }),
    ...(stores("address") && { address: fromText("number", "address", parseNumber) }),
    ...(stores("agent_label") && {
      agent_number: fromText("number", "agent_label", (label) => parseAgentLabel(label)?.number),
    }),
    ...(stores("grid_x") && {
      grid: dimensions("grid"),
      workgroup: dimensions("workgroup"),
      iteration: iterationField,
    }),
    ...(stores("comment") && {
      source_file: fromText("text", "comment", (comment) => SOURCE_LINE.exec(comment)?.[1]),
      source_line: fromText("number", "comment", (comment) =>
        parseNumber(SOURCE_LINE.exec(comment)?.[2] ?? ""),
      ),
    }),
    ...(isDispatch && { counters: countersField }),
    ...OWN_FIELDS[domain],
  };
}
