import type { Location } from "../model/location.js";
import { UsageError } from "../support/errors.js";
import { didYouMean } from "../support/suggest.js";
import type { Catalogue } from "./catalogue/catalogue.js";
import type { Input } from "./catalogue/file.js";
import { readText } from "./catalogue/file.js";
import { parsePseudoXml } from "./pseudo-xml.js";
import { recognise } from "./recognise.js";

/** A counter that a profiler's input file asks for. */
export interface CounterRequest {
  name: string;
  /** The `pmc` line or the job, from 1. */
  pass: number;
  location: Location;
}

function requestsIn(text: string, pass: number, location: Location): CounterRequest[] {
  // `NAME:device=1` asks for the counter on one GPU.
  return text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map((word) => ({ name: word.replace(/(:\w+=\w*)+$/, ""), pass, location }));
}

function readLines(text: string, file: string): CounterRequest[] {
  let pass = 0;
  return text.split("\n").flatMap((line, index) => {
    const names = /^\s*pmc\s*:([^#]*)/.exec(line)?.[1];
    return names === undefined ? [] : requestsIn(names, ++pass, { file, line: index + 1 });
  });
}

async function readJobs(text: string, file: string): Promise<CounterRequest[]> {
  const { YamlTree } = await import("./yaml-tree.js");
  const tree = new YamlTree(text, file);
  const listOf = (node: unknown) => tree.items(node) ?? (node ? [node] : []);
  return listOf(tree.get(tree.root, "jobs")).flatMap((job, index) =>
    [...listOf(tree.get(job, "pmc")), ...listOf(tree.get(job, "pmc_groups"))]
      .flatMap(listOf)
      .flatMap((node) => requestsIn(tree.text(node) ?? "", index + 1, tree.locate(node))),
  );
}

/** Reads a profiler's input file: `pmc:` lines, jobs in JSON or YAML, or rocprof v1's pseudo-XML. */
export async function readRequests(input: Input): Promise<CounterRequest[]> {
  const text = readText(input);
  const file = input.name;
  switch (recognise(text)) {
    case "text-input":
      return readLines(text, file);
    case "jobs-input":
      return readJobs(text, file);
    case "xml-input":
      return parsePseudoXml(text, file).flatMap(({ attributes, line }) =>
        requestsIn(attributes.get("name")?.value ?? "", 1, { file, line }),
      );
    default:
      throw new UsageError(`${file}: not a profiler input file that asks for counters`);
  }
}

/** Why a counter exists on none of these architectures (by default, the catalogue's), if it does not. */
export function whyUnavailable(
  name: string,
  catalogue: Catalogue,
  wanted?: readonly string[],
): string | undefined {
  const architectures = wanted ?? catalogue.architectures;
  const isRawEvent = catalogue.dialect === "legacy" && /^\w+(\[\d+\])?:\d+$/.test(name);
  if (isRawEvent || architectures.some((architecture) => catalogue.has(architecture, name))) return undefined;
  const missing = `${name} does not exist on ${wanted?.join(" or ") ?? "any architecture"}`;
  const elsewhere = catalogue.architectures.filter((architecture) => catalogue.has(architecture, name));
  if (elsewhere.length > 0) return `${missing}, only on ${elsewhere.join(", ")}`;
  const counters = architectures.flatMap((architecture) => catalogue.counters(architecture));
  const names = counters.flatMap((other) => (other.kind === "constant" ? [] : other.name));
  return missing + didYouMean(name, names);
}
