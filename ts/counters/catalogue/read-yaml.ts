import { CatalogueError } from "../errors.js";
import { YamlTree } from "../yaml-tree.js";
import type { Input } from "./file.js";
import { type CatalogueFile, type Definition, emptyFile, limitRows } from "./file.js";

class YamlCatalogue {
  private visited = 0;

  constructor(
    private readonly tree: YamlTree,
    readonly content: CatalogueFile,
  ) {}

  readList(sdk: unknown): void {
    const { tree } = this;
    const counters = tree.items(tree.get(sdk, "counters"));
    if (!counters) throw new CatalogueError("`rocprofiler-sdk` has no list `counters`", tree.locate(sdk));
    for (const counter of counters) {
      const nameNode = tree.get(counter, "name");
      const name = tree.text(nameNode);
      if (!name) {
        this.fault(counter, "a counter has no name");
        continue;
      }
      const description = tree.text(tree.get(counter, "description"));
      if (description === undefined)
        this.fault(nameNode, `${name} has no description, so the profiler will not load`);
      const definitions = tree.items(tree.get(counter, "definitions"));
      if (!definitions) this.fault(nameNode, `${name} has no list of definitions`);
      for (const body of definitions ?? []) {
        const architectures = tree.items(tree.get(body, "architectures"))?.map((item) => tree.text(item));
        if (!architectures) this.fault(body, `a definition of ${name} has no list of architectures`);
        this.add(architectures ?? [], this.define(nameNode, body, description));
      }
    }
  }

  readMap(): void {
    const { tree } = this;
    const counters = tree.pairs(tree.root);
    if (!counters) throw new CatalogueError("expected a mapping of counters", tree.locate(tree.root));
    for (const { key: nameNode, value: counter } of counters) {
      const name = tree.text(nameNode);
      if (name === "schema-version") continue;
      const definitions = tree.pairs(tree.get(counter, "architectures"));
      if (!name || !definitions) {
        this.fault(nameNode, `${name || "a counter"} has no mapping of architectures`);
        continue;
      }
      for (const { key, value: body } of definitions) {
        const description = tree.text(tree.get(body, "description") ?? tree.get(counter, "description"));
        this.add(tree.text(key)?.split("/") ?? [undefined], this.define(nameNode, body, description));
      }
    }
  }

  private define(nameNode: unknown, body: unknown, description = ""): Definition {
    const { tree } = this;
    const name = tree.text(nameNode)!;
    const field = (key: string) => {
      const node = tree.get(body, key);
      if (node && tree.text(node) === undefined) this.fault(node, `the ${key} of ${name} is not text`);
      return tree.text(node) ?? "";
    };
    const expression = field("expression");
    const value = tree.pair(body, expression ? "expression" : "event")?.key ?? body ?? nameNode;
    const places = { location: tree.locate(nameNode), valueLocation: tree.locate(value) };
    return { name, block: field("block"), event: field("event"), expression, description, ...places };
  }

  private add(architectures: readonly (string | undefined)[], definition: Definition): void {
    const { name, valueLocation } = definition;
    this.visited += 1 + architectures.length;
    limitRows(this.visited, valueLocation);
    for (const architecture of architectures) {
      if (architecture) this.content.rows.push({ architecture, definition });
    }
    if (architectures.every(Boolean)) return;
    const message = `an architecture of ${name} has no name`;
    this.content.faults.push({ severity: "error", message, locations: [valueLocation] });
  }

  private fault(node: unknown, message: string): void {
    this.content.faults.push({ severity: "error", message, locations: [this.tree.locate(node)] });
  }
}

export function readYamlCatalogue(text: string, input: Input): CatalogueFile {
  const tree = new YamlTree(text, input.name);
  const sdk = tree.pair(tree.root, "rocprofiler-sdk");
  const catalogue = new YamlCatalogue(tree, emptyFile(input, sdk ? "yaml-list" : "yaml-map"));
  if (sdk) catalogue.readList(sdk.value);
  else catalogue.readMap();
  return catalogue.content;
}
