import { statSync } from "node:fs";
import { basename } from "node:path";
import { isCatalogueKind, recognise } from "../../counters/recognise.js";
import { DESCRIPTOR_NAME, xccOf } from "../../counters/spm/names.js";
import { TableBuilder } from "../../model/table-builder.js";
import { type Candidate, type Reader, withoutExtension } from "../reader.js";

/** Catalogues and input files lie beside output without belonging to it, so only a named one counts. */
function kindOf(candidate: Candidate) {
  return candidate.named ? recognise(candidate.head().toString()) : undefined;
}

export const catalogueReader: Reader = {
  claim(candidate) {
    const kind = kindOf(candidate);
    // An installation holds both generations, and they are separate catalogues.
    return isCatalogueKind(kind) ? `${kind}-catalogue` : undefined;
  },
  read: async (reading) => (await import("./tables.js")).readDefinitions(reading),
};

export const inputReader: Reader = {
  claim: (candidate) =>
    kindOf(candidate)?.endsWith("-input") ? withoutExtension(candidate.baseName) : undefined,
  read: async (reading) => (await import("./tables.js")).readRequestTable(reading),
};

/** The bytes mean nothing without a descriptor, which a rule's option may name, so the rules decode them. */
export const spmReader: Reader = {
  claim: ({ path }) =>
    basename(path) === DESCRIPTOR_NAME || xccOf(basename(path)) !== undefined ? "spm" : undefined,
  async read({ input }) {
    const files = new TableBuilder("spm_file", { by: "file" });
    files.addRow({ xcc: xccOf(basename(input.path)), bytes: statSync(input.path).size }, 0);
    return [[files.finish()]];
  },
};
