import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { Location } from "../model/location.js";
import { messageOf } from "../support/errors.js";
import { CatalogueError } from "./errors.js";

/** A YAML or JSON document as the SDK reads one: every scalar is text, and keys may repeat. */
export class YamlTree {
  readonly root: unknown;
  private readonly lines = new LineCounter();
  private readonly targets = new Map<unknown, unknown>();

  constructor(
    text: string,
    private readonly file: string,
  ) {
    const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, lineCounter: this.lines };
    const document = parseDocument(text, options);
    const [error] = document.errors;
    if (error) throw new CatalogueError(`malformed YAML: ${messageOf(error)}`, this.at(error.pos[0]));
    this.root = document.contents;
    const anchors = new Map<string, unknown>();
    visit(document, {
      Node: (_, node) => {
        if (!isAlias(node)) {
          if (node.anchor) anchors.set(node.anchor, node);
        } else if (anchors.has(node.source)) {
          this.targets.set(node, anchors.get(node.source));
        } else {
          throw new CatalogueError(`malformed YAML: no anchor is called ${node.source}`, this.locate(node));
        }
      },
    });
  }

  locate(node: unknown): Location {
    return this.at((isNode(node) && node.range?.[0]) || 0);
  }

  /** Undefined if the node is no mapping. */
  pairs(node: unknown): { key: unknown; value: unknown }[] | undefined {
    const target = this.resolve(node);
    return isMap(target) ? target.items : undefined;
  }

  /** Undefined if the node is no list. */
  items(node: unknown): unknown[] | undefined {
    const target = this.resolve(node);
    return isSeq(target) ? target.items : undefined;
  }

  /** Undefined if the node is no scalar. */
  text(node: unknown): string | undefined {
    const target = this.resolve(node);
    return isScalar(target) ? String(target.value ?? "") : undefined;
  }

  pair(node: unknown, key: string): { key: unknown; value: unknown } | undefined {
    return this.pairs(node)?.find((pair) => this.text(pair.key) === key);
  }

  get(node: unknown, key: string): unknown {
    return this.pair(node, key)?.value;
  }

  private resolve(node: unknown): unknown {
    return this.targets.get(node) ?? node;
  }

  private at(offset: number): Location {
    return { file: this.file, line: this.lines.linePos(offset).line || 1 };
  }
}
