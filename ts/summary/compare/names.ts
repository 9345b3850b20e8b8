import { groupBy } from "../../support/group-by.js";
import { fitsPattern } from "../../support/wildcards.js";

/** What some formats add to a kernel's symbol. */
const DESCRIPTOR = /(\.kd| \(\.kd\)| \[clone \.kd\])$/;

/** The last of the names that a mangled symbol opens with: `_ZN2at6native4fillI...` is `fill`. */
function mangledName(symbol: string): string | undefined {
  const opening = /^_ZN?/.exec(symbol)?.[0];
  if (!opening) return undefined;
  let name: string | undefined;
  const part = /L?(\d+)/y;
  part.lastIndex = opening.length;
  for (let match = part.exec(symbol); match; match = opening === "_ZN" ? part.exec(symbol) : null) {
    name = symbol.slice(part.lastIndex, part.lastIndex + Number(match[1]));
    part.lastIndex += name.length;
  }
  return name;
}

/** As `--truncate-kernels` leaves it: without return type, namespaces, template arguments and parameters. */
export function bareName(name: string): string {
  const symbol = name.replace(DESCRIPTOR, "");
  const qualified = symbol.replaceAll("(anonymous namespace)", "").split(/[<(]/, 1)[0]!;
  return (
    mangledName(symbol) ?? (qualified === symbol ? symbol : qualified.trim().split(/ |::/).at(-1) || symbol)
  );
}

/** Whether a pattern, in which `*` is any text, is the kernel's whole name or its bare one. */
export function fits(pattern: string, name: string): boolean {
  return fitsPattern(pattern, name) || fitsPattern(pattern, bareName(name));
}

/** One kernel on both sides. A side has several entries if the other's truncated name stands for all of them. */
export interface Match<T> {
  name: string;
  before: T[];
  after: T[];
}

const symbolOf = ({ name }: { name: string }) => name.replace(DESCRIPTOR, "");

function spellingOf(kernels: readonly { name: string }[]): string {
  if (kernels.every((kernel) => symbolOf(kernel) === bareName(kernel.name))) return "truncated";
  return kernels.every(({ name }) => mangledName(name)) ? "mangled" : "full";
}

/** Pairs kernels by name, and then those that one side spells truncated or mangled. */
export function matchNames<T extends { name: string }>(
  before: readonly T[],
  after: readonly T[],
): Match<T>[] {
  const joined = (matches: readonly Match<T>[]): Match<T> => ({
    name: matches.length > 2 ? bareName(matches[0]!.name) : matches.at(-1)!.name,
    before: matches.flatMap((match) => match.before),
    after: matches.flatMap((match) => match.after),
  });
  const isPaired = (match: Match<T>) => match.before.length > 0 && match.after.length > 0;
  const alone: Match<T>[] = [
    ...before.map((kernel) => ({ name: kernel.name, before: [kernel], after: [] })),
    ...after.map((kernel) => ({ name: kernel.name, before: [], after: [kernel] })),
  ];
  const byName = groupBy(alone, symbolOf).map(joined);
  const single = byName.filter((match) => !isPaired(match));
  const respelt = groupBy(single, ({ name }) => bareName(name)).flatMap((alike) => {
    const match = joined(alike);
    return isPaired(match) && spellingOf(match.before) !== spellingOf(match.after) ? match : alike;
  });
  return [...byName.filter(isPaired), ...respelt];
}
