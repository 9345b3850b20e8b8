import { traitsOf } from "../../model/format.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";
import type { CellsAgree } from "./allowance.js";

/** A C name, or a C++ one with its parameters or template arguments. */
export const SYMBOL = /^[\w.$]+$|[\w>)]\(|\w<|::/;

/** The table of messages is still there when a comparison leaves the markers themselves out. */
export function markerMessages(profile: Profile): Set<string> {
  const tables = profile.tables("marker_api", "marker_message");
  return new Set(
    tables.flatMap((table) => [...((table.column("name") ?? table.column("text"))?.distinct() ?? [])]),
  );
}

/** The names that `--kernel-rename` gave, as far as the run shows: marker messages, names that several symbols share and, without markers, names that no symbol can have. */
function renameLabels(slices: Table, others: Table, profile: Profile): Set<string> {
  const labels = markerMessages(profile);
  const symbols = new Map<unknown, string | undefined>();
  for (let row = 0; row < slices.length; row++)
    symbols.set(slices.cell("kernel_id", row), slices.cell("name", row));
  const ownNames = new Set(symbols.values());
  const isUntraced = labels.size === 0;
  const symbolOfName = new Map<string, string | undefined>();
  for (let row = 0; row < others.length; row++) {
    const [name, symbol] = [others.cell("name", row), symbols.get(others.cell("kernel_id", row))];
    if (name === undefined || ownNames.has(name)) continue;
    if (isUntraced && name !== "" && !SYMBOL.test(name)) labels.add(name);
    if (symbol === undefined) continue;
    if ((symbolOfName.get(name) ?? symbol) !== symbol) labels.add(name);
    symbolOfName.set(name, symbol);
  }
  return labels;
}

/** `--truncate-kernels` keeps the bare function name, and `--mangled-kernels` the symbol as the linker has it. */
function isSpellingOf(name: string, demangled: string): boolean {
  const words = new Set(demangled.split(/[^\w$]+/));
  if (name.startsWith("_Z"))
    return [...words].some((word) => word !== "" && name.includes(`${word.length}${word}`));
  return name !== "" && new RegExp(`(^|[ :])${name.replace(/\W/g, "\\$&")}($|[<([])`).test(demangled);
}

/**
 * `--kernel-rename` needs no marker trace, and without one no file says what the labels were. This tests whether
 * one of two names of a kernel can then be a label: it is not the name of another kernel, nor a damaged copy.
 */
export function renameTest(
  a: Table,
  b: Table,
  profile: Profile,
): ((rowA: number, rowB: number) => boolean) | undefined {
  const showsSymbols = ({ file }: Table) => traitsOf(file).movesOverlaps || traitsOf(file).mergesProcesses;
  const listsLabels = ({ file }: Table) => traitsOf(file).hasDefinitions;
  if (a.domain !== "kernel_dispatch" || ![a, b].some(showsSymbols) || [a, b].some(listsLabels))
    return undefined;
  if (markerMessages(profile).size > 0) return undefined;
  const [namesA, namesB] = [a, b].map((table) => table.column("name")?.distinct());
  const isLabel = (name = "", symbol = "", symbols?: Set<string>) =>
    !symbols?.has(name) && !name.includes(/\(.+\)/.exec(symbol)?.[0] ?? symbol);
  return (rowA, rowB) => {
    const [nameA, nameB] = [a.cell("name", rowA), b.cell("name", rowB)];
    return showsSymbols(b) ? isLabel(nameA, nameB, namesB) : isLabel(nameB, nameA, namesA);
  };
}

/** With no symbol table to consult, says whether another format's name of a kernel can be that of a slice's symbol. */
export function kernelNameMatcher(slices: Table, others: Table, profile: Profile): CellsAgree {
  let labels: Set<string> | undefined;
  const verdicts = new Map<string, Map<string, boolean>>();
  return (symbol, name) => {
    if (typeof symbol !== "string" || typeof name !== "string") return false;
    labels ??= renameLabels(slices, others, profile);
    const ofSymbol = verdicts.get(symbol) ?? new Map<string, boolean>();
    if (!ofSymbol.has(name)) {
      verdicts.set(
        symbol,
        ofSymbol.set(name, labels.has(name) || name === `${symbol}.kd` || isSpellingOf(name, symbol)),
      );
    }
    return ofSymbol.get(name)!;
  };
}
