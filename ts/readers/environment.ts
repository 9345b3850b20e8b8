import { assignmentsIn, looksLikeCredential, valueType } from "../model/credentials.js";
import type { Addressing, TableData } from "../model/table.js";
import { TableBuilder } from "../model/table-builder.js";
import { MAX_NESTING } from "../support/limits.js";
import { isObject, type JsonValue, OPEN_ARRAY, OPEN_OBJECT } from "./json/scanner.js";
import { eachValue, type JsonStream } from "./json/stream.js";
import { parseJson } from "./json/values.js";

/** Far more than a shell holds. It bounds what a file's other settings can cost. */
const MAX_VARIABLES = 50_000;
const MAX_TEXT = 2 ** 21;

const NAME = /^[A-Za-z_][\w.-]{0,99}$/;
/** A line of `env`, or an entry of a dictionary as Python prints it. */
const ASSIGNMENTS = /^(?:export )?([A-Za-z_]\w{0,99})=(.*)|['"]([A-Za-z_]\w{0,99})['"]: ?['"]([^'"]*)/gm;

/** The variables that a profile stores, however it spells them. Of a value, only its type outlives this class. */
export class Environment {
  private readonly builder: TableBuilder;
  private readonly pointers: string[] = [];
  private readonly above: number[] = [];
  private pointer = "";
  private position = 0;

  /** Without an addressing, a variable's place is the pointer that `read` or `addAt` was given. */
  constructor(addressing?: Addressing) {
    this.builder = new TableBuilder(
      "environment_variable",
      addressing ?? { by: "path", steps: this.pointers, above: this.above },
    );
  }

  /** Consumes a value of any size, which stands under `key` at `pointer`. */
  async read(json: JsonStream, key: string, pointer: string, depth = 0): Promise<void> {
    this.pointer = pointer;
    json.scanner.limitNesting(depth);
    const opening = await json.peek();
    if (opening === OPEN_OBJECT) await json.members((inner) => this.read(json, inner, pointer, depth + 1));
    else if (opening === OPEN_ARRAY) await eachValue(json, (item) => this.search("", item, 0));
    else this.search(key, await json.value(), 0);
  }

  /** For a value that is in memory. `place` is a pointer, or a position in the addressing. */
  addAt(place: string | number, value: JsonValue | undefined): void {
    if (typeof place === "string") this.pointer = place;
    else this.position = place;
    this.search("", value, 0);
  }

  /** A command line may set variables too, as with `env` or `mpirun -x`, or pass a credential to a flag. */
  addCommand(place: string | number, command: string): void {
    const settings = assignmentsIn(command.split(" ")).filter(({ name }) =>
      NAME.test(name.replace(/^--/, "")),
    );
    this.addAt(place, null);
    for (const { name, value } of settings)
      if (looksLikeCredential(name, valueType(value))) this.add(name, value);
  }

  /** No table if there is no variable. */
  finish(): TableData[] {
    return this.builder.length > 0 ? [this.builder.finish()] : [];
  }

  private search(key: string, value: JsonValue | undefined, depth: number): void {
    if (depth > MAX_NESTING) return;
    if (typeof value === "string") {
      this.searchText(key, value, depth);
    } else if (Array.isArray(value)) {
      const isPair = value.length === 2 && typeof value[0] === "string" && /^[A-Z_][A-Z\d_]*$/.test(value[0]);
      if (isPair) this.search(value[0] as string, value[1], depth + 1);
      else for (const item of value) this.search("", item, depth + 1);
    } else if (isObject(value)) {
      // cereal writes a map as a list of keys and values.
      const name = "value" in value ? (value.key ?? value.name) : undefined;
      if (typeof name === "string") this.search(name, value.value, depth + 1);
      else for (const [inner, item] of Object.entries(value)) this.search(inner, item, depth + 1);
    }
  }

  private searchText(key: string, text: string, depth: number): void {
    const parsed = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
    // What lies inside a variable's value is part of that value, and no name.
    const isVariable =
      /^(?!ENV(IRON\w*|_VARS)?$)[A-Z_][A-Z\d_]*$/.test(key) || looksLikeCredential(key, "text");
    const inner =
      isVariable || parsed !== undefined ? [] : [...text.slice(0, MAX_TEXT).matchAll(ASSIGNMENTS)];
    if (!isVariable && parsed !== undefined) this.search("", parsed, depth + 1);
    else if (inner.length === 0 && NAME.test(key)) this.add(key, text);
    for (const [, name, value, quotedName, quotedValue] of inner)
      this.add((name ?? quotedName)!, (value ?? quotedValue)!);
  }

  private add(name: string, value: string): void {
    // The last line of a key in base64 ends in `=`, and so looks like a variable without a value.
    if (this.builder.length >= MAX_VARIABLES || /^=*$/.test(value) || valueType(name) === "credential")
      return;
    const type = valueType(value);
    // Among a program's own settings, only what is secret is worth a row.
    if (name !== name.toUpperCase() && !looksLikeCredential(name, type)) return;
    this.pointers.push(this.pointer);
    this.above.push(-1);
    this.builder.addRow({ name, type }, this.position);
  }
}
