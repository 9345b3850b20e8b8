import type { Domain } from "../../model/domains/index.js";
import { pointerStep } from "../../model/location.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { Environment } from "../environment.js";
import { COMMA, type JsonScanner, OPEN_ARRAY } from "../json/scanner.js";
import { type JsonStream, withJson } from "../json/stream.js";
import { DamagedFile, type Reading } from "../reader.js";
import { EventScanner } from "./event-scanner.js";

const COMPLETE = "X".charCodeAt(0);
/** Metadata, flows, instants and counters: none of them is a record with a duration. */
const OTHER_PHASES = new Set([..."MstfiIC"].map((letter) => letter.charCodeAt(0)));
const METADATA = "M".charCodeAt(0);

/** Reads the container that Chrome's trace viewer defined. What its events mean is up to each writer. */
export abstract class ChromeTrace {
  protected readonly event = new EventScanner();
  protected readonly phase = this.event.field("ph", "text");
  protected readonly name = this.event.field("name", "text");
  protected readonly pid = this.event.field("pid", "integer");
  protected readonly tid = this.event.field("tid", "integer");
  protected readonly start = this.event.field("ts", "microseconds");
  protected readonly duration = this.event.field("dur", "microseconds");
  /** Set if the file has only events, each after a comma, and nothing around them. */
  protected isFragment = false;
  private pointer = "/traceEvents";
  private readonly addressing = { by: "index" as const, pointer: this.pointer };
  private readonly builders: TableBuilder[] = [];
  private readonly environment = new Environment();
  private isComplete = true;

  constructor(protected readonly reading: Reading) {}

  /** Takes the event last scanned, which has a start and a duration. */
  protected abstract keepRecord(scanner: JsonScanner, index: number): void;

  protected keepMetadata(_scanner: JsonScanner): void {}

  /** Consumes the value of a key at the top, if it knows the key, and says so. */
  protected async readKey(_json: JsonStream, _key: string): Promise<boolean> {
    return false;
  }

  protected table(domain: Domain): TableBuilder {
    const builder = new TableBuilder(domain, this.addressing);
    this.builders.push(builder);
    return builder;
  }

  protected noteMissing(key: string, index: number): void {
    this.isComplete = false;
    this.reading.problems.add("missing-field", `${key} is missing or of the wrong type`, {
      pointer: `${this.pointer}/${index}`,
    });
  }

  async read(): Promise<TableData[]> {
    await withJson(this.reading, async (json) => {
      const opening = await json.peek();
      if (opening === COMMA) await this.readFragment(json);
      else if (opening === OPEN_ARRAY) await this.readEvents(json, "");
      else await this.readMembers(json);
    });
    const complete = this.isComplete && !this.isFragment;
    const tables = this.builders.filter(({ length }) => length > 0);
    return [...tables.map((builder) => ({ ...builder.finish(), complete })), ...this.environment.finish()];
  }

  private async readMembers(json: JsonStream): Promise<void> {
    let hasEvents = false;
    await json.members(async (key) => {
      const pointer = `/${pointerStep(key)}`;
      if (key === "traceEvents") {
        if (hasEvents) throw new DamagedFile("malformed: traceEvents stands twice", { pointer });
        hasEvents = true;
        await this.readEvents(json, pointer);
      } else if (!(await this.readKey(json, key))) {
        await this.environment.read(json, key, pointer);
      }
    });
    if (!hasEvents) throw new DamagedFile("malformed: there is no traceEvents", { offset: 0 });
  }

  private readEvents(json: JsonStream, pointer: string): Promise<void> {
    this.pointer = this.addressing.pointer = pointer;
    return json.records(
      (scanner) => this.event.scan(scanner),
      (index) => this.keep(json.scanner, index),
    );
  }

  private async readFragment(json: JsonStream): Promise<void> {
    this.isFragment = true;
    this.pointer = this.addressing.pointer = "";
    for (let index = 0; !(await json.isAtEnd()); index++) {
      await json.attempt((scanner) => {
        scanner.expect(COMMA);
        this.event.scan(scanner);
      });
      this.keep(json.scanner, index);
    }
  }

  private keep(scanner: JsonScanner, index: number): void {
    const phase = this.phase.letter(scanner);
    if (phase === COMPLETE) {
      if (!this.start.isPresent) this.noteMissing("ts", index);
      else if (!this.duration.isPresent) this.noteMissing("dur", index);
      else if (!this.name.isPresent) this.noteMissing("name", index);
      else this.keepRecord(scanner, index);
    } else if (phase === METADATA) {
      this.keepMetadata(scanner);
    } else if (phase === 0) {
      if (!this.event.isEmpty) this.noteMissing("ph", index);
    } else if (!OTHER_PHASES.has(phase)) {
      this.reading.noteUnchecked(`events of phase ${String.fromCharCode(phase)}`);
    }
  }
}
