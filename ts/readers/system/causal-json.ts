import type { Int } from "../../model/int.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import type { JsonObject, JsonValue } from "../json/scanner.js";
import { eachValue, withJson } from "../json/stream.js";
import { asArray, asInt, asObject, asText } from "../json/values.js";
import { DamagedFile, type Reading } from "../reader.js";
import { memberNamed } from "./json-walk.js";
import { PathTable } from "./path-table.js";

const ROOT_KEYS = ["rocprofsys", "omnitrace"];

/** The fields of one object, each of which it must have. */
function fieldsOf(value: JsonValue | undefined, pointer: string) {
  const object: JsonObject = asObject(value);
  const lacks = (key: string, kind: string): never => {
    throw new DamagedFile(`malformed: "${key}" is missing or not ${kind}`, { pointer });
  };
  const int = (key: string): Int => asInt(object[key]) ?? lacks(key, "an integer");
  const text = (key: string): string => asText(object[key]) ?? lacks(key, "text");
  const items = (key: string) =>
    asArray(object[key]).map((item, index) => fieldsOf(item, `${pointer}/${key}/${index}`));
  return {
    object,
    int,
    text,
    items,
    within: (key: string) => fieldsOf(object[key], `${pointer}/${key}`),
    sourceLine: () => `${text("file")}:${int("line")}`,
  };
}

class CausalTables {
  private readonly experiments = new PathTable("causal_experiment");
  private readonly progress = new TableBuilder(
    "causal_progress",
    { by: "index", pointer: "/progress_points" },
    "causal_experiment",
  );
  private readonly samples = new PathTable("causal_sample");

  addExperiment(value: JsonValue, pointer: string): void {
    const { int, within, items } = fieldsOf(value, pointer);
    const selection = within("selection");
    const info = selection.within("info");
    const name = selection.int("symbol_address") === 0 ? info.sourceLine() : info.text("dfunc");
    const cells = { name, virtual_speedup: int("virtual_speedup"), duration: int("duration") };
    const row = this.experiments.add(cells, pointer);
    items("progress_points").forEach((point, index) => {
      // A throughput point has a delta, a latency point arrivals, and the oldest files only laps.
      const passes = point.int("laps" in point.object && !("delta" in point.object) ? "laps" : "delta");
      const visits = passes > 0 ? passes : (asInt(point.object.arrival) ?? 0);
      this.progress.addRow({ point: point.text("name"), visits }, index, row);
    });
  }

  addSample(value: JsonValue, pointer: string): void {
    const { int, within } = fieldsOf(value, pointer);
    const info = within("info");
    for (const name of [info.text("dfunc"), ...info.items("dwarf_info").map((line) => line.sourceLine())])
      this.samples.add({ name, samples: int("count") }, pointer);
  }

  finish(): TableData[] {
    return [this.experiments.builder, this.progress, this.samples.builder].map((table) => table.finish());
  }
}

export function readCausalJson(reading: Reading): Promise<TableData[]> {
  return withJson(reading, async (json) => {
    const tables = new CausalTables();
    const readRecord = (record: string) =>
      json.members((key) => {
        const add = key === "experiments" ? tables.addExperiment : key === "samples" && tables.addSample;
        return add
          ? eachValue(json, (item, at) => add.call(tables, item, `${record}/${key}/${at}`))
          : json.skip();
      });
    await memberNamed(json, ROOT_KEYS, "", (root) =>
      memberNamed(json, ["causal"], root, (causal) =>
        memberNamed(json, ["records"], causal, (records) =>
          json.items((at) => readRecord(`${records}/${at}`)),
        ),
      ),
    );
    return tables.finish();
  });
}
