import { realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { didYouMean } from "../../support/suggest.js";
import { quote } from "../../support/wording.js";
import { CatalogueError } from "../errors.js";
import { type Element, parsePseudoXml } from "../pseudo-xml.js";
import type { Input } from "./file.js";
import { type CatalogueFile, type Definition, emptyFile, limitRows, readText } from "./file.js";

const MAX_INCLUDES = 100;

/** The copies that rocprofiler's build turns into C++ are well-formed XML, with one of these around the sections. */
const WRAPPERS = ["counters", "metrics"];

/** The sections of a file and of those it includes. Sections with one tag add up. */
class XmlCatalogue {
  readonly sections = new Map<string, Definition[]>();
  private visited = 0;

  constructor(readonly content: CatalogueFile) {}

  read(text: string, input: Input, including: readonly string[]): void {
    const chain = [...including, realpathSync(input.path)];
    text.split("\n").forEach((line, index) => {
      const name = /^#include "([^"]*)"/.exec(line)?.[1];
      if (name !== undefined) this.include(name, input, index + 1, chain);
    });
    const sections = parsePseudoXml(text, input.name).flatMap((root) =>
      WRAPPERS.includes(root.tag) ? root.children : root,
    );
    for (const section of sections) this.addSection(section, input.name);
  }

  private include(name: string, from: Input, line: number, chain: readonly string[]): void {
    const input = { path: join(dirname(from.path), name), name: join(dirname(from.name), name) };
    const fail = (reason: string) => new CatalogueError(reason, { file: from.name, line });
    if (!statSync(input.path, { throwIfNoEntry: false })?.isFile()) {
      throw fail(`the included file ${quote(name)} does not exist`);
    }
    if (chain.includes(realpathSync(input.path))) throw fail(`${quote(name)} includes itself`);
    if (this.content.included.push(input) > MAX_INCLUDES)
      throw fail(`refused: over ${MAX_INCLUDES} includes`);
    this.read(readText(input), input, chain);
  }

  private addSection({ tag, line, attributes, children }: Element, file: string): void {
    if (tag === "metric") this.fault("a metric outside any section is ignored", file, line);
    const definitions = this.sections.get(tag) ?? [];
    this.sections.set(tag, definitions);
    for (const child of children) {
      if (child.tag !== "metric")
        this.fault(`<${child.tag}> is ignored; expected <metric>`, file, child.line);
      else if (!child.attributes.get("name")?.value) this.fault("a metric has no name", file, child.line);
      else definitions.push(this.define(child, file));
    }
    const base = attributes.get("base")?.value;
    if (!base) return;
    const inherited = this.sections.get(base);
    if (!inherited) {
      const earlier = [...this.sections.keys()].filter((other) => other !== tag);
      const reason = `the base ${quote(base)} of <${tag}> is no earlier section${didYouMean(base, earlier)}`;
      throw new CatalogueError(reason, { file, line });
    }
    this.visited += inherited.length + definitions.length;
    limitRows(this.visited, { file, line });
    // Both of a base's two definitions of a name are kept, or a duplicate in `gfx9_expr` would go unseen.
    const own = new Set(definitions.map(({ name }) => name));
    for (const definition of inherited.filter(({ name }) => !own.has(name))) definitions.push(definition);
  }

  private define({ attributes, line, children }: Element, file: string): Definition {
    const field = (key: string) => attributes.get(key)?.value ?? "";
    for (const child of children) this.fault(`<${child.tag}> inside a metric is ignored`, file, child.line);
    return {
      name: field("name"),
      block: field("block"),
      event: field("event"),
      expression: field("expr"),
      description: field("descr"),
      isConstant: Boolean(field("special")) && !field("expr") && !field("block"),
      location: { file, line: attributes.get("name")!.line },
      valueLocation: { file, line: (attributes.get("expr") ?? attributes.get("event"))?.line ?? line },
    };
  }

  private fault(message: string, file: string, line: number): void {
    this.content.faults.push({ severity: "error", message, locations: [{ file, line }] });
  }
}

export function readXmlCatalogue(text: string, input: Input): CatalogueFile {
  const catalogue = new XmlCatalogue(emptyFile(input, "xml"));
  catalogue.read(text, input, []);
  const { content, sections } = catalogue;
  content.sections = [...sections.keys()];
  content.globals = sections.get("global") ?? [];
  for (const [architecture, definitions] of sections) {
    // `gfx9_expr`, and `gfx9_base` before it, exist only to be inherited.
    if (!architecture.includes("gfx") || architecture.includes("_")) continue;
    for (const definition of definitions) content.rows.push({ architecture, definition });
  }
  return content;
}
