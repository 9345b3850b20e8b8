import { SAMPLE_DOMAINS } from "../../model/domains/sampling.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn } from "../../model/table-builder.js";
import { findTable, lookupOf } from "../lookups.js";
import { OPEN_ARRAY } from "./scanner.js";
import { eachValue, type JsonStream } from "./stream.js";
import { asText } from "./values.js";

/** What a sample's `inst_index` points into. */
export type SampleTexts = Record<"instruction" | "comment", (string | undefined)[]>;

export async function readTexts(json: JsonStream): Promise<(string | undefined)[]> {
  const texts: (string | undefined)[] = [];
  if ((await json.peek()) !== OPEN_ARRAY) await json.skip();
  else await eachValue(json, (text) => texts.push(asText(text)));
  return texts;
}

/** Gives each PC sample its instruction and comment, and the agent that its code object or dispatch is on. */
export function resolveSamples(tables: readonly TableData[], texts: SampleTexts): void {
  for (const samples of SAMPLE_DOMAINS.map((domain) => findTable(tables, domain))) {
    if (!samples?.length) continue;
    const indexes = storedColumn(samples, "instruction_index");
    for (const name of ["instruction", "comment"] as const) {
      addColumn(samples, name, (row) =>
        indexes?.get(row) === -1 ? "" : texts[name][indexes?.get(row) as number],
      );
    }
    const [objects, dispatches] = [
      storedColumn(samples, "code_object_id"),
      storedColumn(samples, "dispatch_id"),
    ];
    const ofObject = lookupOf(findTable(tables, "code_object"), "code_object_id", "agent_label");
    const ofDispatch = lookupOf(findTable(tables, "kernel_dispatch"), "dispatch_id", "agent_label");
    addColumn(
      samples,
      "agent_label",
      (row) => ofObject.get(objects?.get(row)) ?? ofDispatch.get(dispatches?.get(row)),
    );
  }
}
