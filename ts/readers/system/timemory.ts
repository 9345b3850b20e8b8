import { pointerStep } from "../../model/location.js";
import type { TableData } from "../../model/table.js";
import type { Cells } from "../../model/table-builder.js";
import { type JsonValue, OPEN_ARRAY } from "../json/scanner.js";
import { eachValue, type JsonStream, withJson } from "../json/stream.js";
import { asFloat, asInt, asObject, asText } from "../json/values.js";
import { DamagedFile, type Reading } from "../reader.js";
import { memberNamed } from "./json-walk.js";
import { PathTable } from "./path-table.js";

/** Real call trees are a few hundred deep. */
const MAX_TREE_DEPTH = 10_000;
const TREE_KEYS = ["graph", "mpi", "upc", "dmp"];
/** The parent that timemory gives a rank's outermost calls. */
const ROOT_NAME = "unknown-hash=0";

/** `|1>>> |_name` for thread 1, `|0|1>>> ` with its rank, `>>> ` where threads were merged. */
const FLAT_PREFIX = /^(?:(?:\| *([\d:]+) *){0,3}>>> ?)?( *\|_)?/;

function figuresOf(entry: JsonValue | undefined): Cells {
  const { laps, accum, value } = asObject(entry);
  // Beside an `accum`, `value` is only the last lap, or the last reading of the clock.
  return { calls: asInt(laps), value: asFloat(accum ?? value) };
}

function identify(row: JsonValue | undefined, pointer: string): { prefix: string; depth: number } {
  const { prefix, depth } = asObject(row);
  if (typeof prefix === "string" && Number.isInteger(depth) && Math.abs(depth as number) <= MAX_TREE_DEPTH)
    return { prefix, depth: depth as number };
  const lack = typeof prefix === "string" ? `depth of at most ${MAX_TREE_DEPTH}` : "prefix";
  throw new DamagedFile(`malformed: a call path has no ${lack}`, { pointer });
}

/** Where a node stands: below the table's row `above`, by way of `step`. */
interface TreePlace {
  pointer: string;
  step: string;
  above: number;
  level: number;
}

class TimemoryReader {
  readonly metrics = new PathTable("timemory_metric");
  readonly rows = new PathTable("timemory_row");
  readonly nodes = new PathTable("timemory_node");

  constructor(
    private readonly json: JsonStream,
    private readonly reading: Reading,
  ) {}

  async readMetric(metric: string): Promise<void> {
    const { json } = this;
    const pointer = `/timemory/${pointerStep(metric)}`;
    let type: string | undefined;
    let threadCount: JsonValue = 1;
    await json.members(async (key) => {
      if (key === "type") type = asText(await json.value());
      else if (key === "thread_count") threadCount = await json.value();
      else if (key === "ranks")
        await json.items((rank) =>
          this.readRank(
            { metric, rank, threads: threadCount === 1 ? "0" : undefined },
            `${pointer}/ranks/${rank}`,
          ),
        );
      else if (TREE_KEYS.includes(key) && (await json.peek()) === OPEN_ARRAY)
        await json.items((rank) => this.readTrees(metric, rank, `${pointer}/${key}/${rank}`));
      else await json.skip();
    });
    this.metrics.add({ metric, type }, pointer);
  }

  private async readRank(common: Cells, pointer: string): Promise<void> {
    const { json, rows } = this;
    const before = rows.builder.length;
    let declared: JsonValue | undefined;
    await json.members(async (key) => {
      if (key === "graph_size") declared = await json.value();
      else if (key === "graph")
        await eachValue(json, (row, at) => this.keepRow(row, common, `${pointer}/graph/${at}`));
      else await json.skip();
    });
    const found = rows.builder.length - before;
    if (declared === undefined || declared === found) return;
    rows.builder.complete = false;
    this.reading.problems.add("data-loss", `graph_size is ${asInt(declared)}, but the graph has ${found}`, {
      pointer: `${pointer}/graph_size`,
    });
  }

  private keepRow(row: JsonValue, common: Cells, pointer: string): void {
    const { prefix, depth } = identify(row, pointer);
    const [decoration, thread, indent = ""] = FLAT_PREFIX.exec(prefix)!;
    const threads = thread?.replace(/^0+(?=\d)/, "") ?? common.threads;
    const name = prefix.slice(decoration.length);
    this.rows.add({ ...common, name, indent, depth, threads, ...figuresOf(asObject(row).entry) }, pointer);
  }

  /** A file of one process may leave out the list of ranks. */
  private async readTrees(metric: string, rank: number, pointer: string): Promise<void> {
    const root = (step: string) => ({ pointer: step, step, above: -1, level: 0 });
    if ((await this.json.peek()) !== OPEN_ARRAY) return this.readNode({ metric, rank: 0 }, root(pointer));
    await this.json.items((index) => this.readNode({ metric, rank }, root(`${pointer}/${index}`)));
  }

  private async readNode(common: Cells, place: TreePlace): Promise<void> {
    const { json } = this;
    const { pointer } = place;
    if (place.level > MAX_TREE_DEPTH)
      throw new DamagedFile(`refused: a call tree is more than ${MAX_TREE_DEPTH} deep`, {});
    let below: Omit<TreePlace, "pointer"> | undefined;
    await json.members(async (key) => {
      if (key === "node") {
        below = this.keepNode(await json.value(), common, place);
      } else if (key === "children") {
        if (!below) {
          const cause =
            "malformed: children stand before their node, as when keys are sorted; keep timemory's order";
          throw new DamagedFile(cause, { pointer });
        }
        const { step, above, level } = below;
        await json.items((index) => {
          const child = `/children/${index}`;
          return this.readNode(common, { pointer: pointer + child, step: step + child, above, level });
        });
      } else {
        await json.skip();
      }
    });
    if (!below) throw new DamagedFile("malformed: an entry of the call tree has no node", { pointer });
  }

  /** Returns where its children stand. */
  private keepNode(node: JsonValue, common: Cells, { pointer, step, above, level }: TreePlace) {
    const { prefix, depth } = identify(node, pointer);
    const { tid, inclusive, is_dummy } = asObject(node);
    if (prefix === ROOT_NAME || is_dummy === true) return { step, above, level: level + 1 };
    const threads = Array.isArray(tid) ? tid.map(asInt).join(",") : undefined;
    const cells = { ...common, name: prefix, depth: depth - 1, level, threads };
    const row = this.nodes.add({ ...cells, ...figuresOf(asObject(inclusive).entry) }, step, above);
    return { step: "", above: row, level: level + 1 };
  }
}

export function readTimemory(reading: Reading): Promise<TableData[][]> {
  return withJson(reading, async (json) => {
    const reader = new TimemoryReader(json, reading);
    await memberNamed(json, ["timemory"], "", () =>
      json.members((key) => (key === "cereal_class_version" ? json.skip() : reader.readMetric(key))),
    );
    return [[reader.metrics, reader.rows, reader.nodes].map(({ builder }) => builder.finish())];
  });
}
