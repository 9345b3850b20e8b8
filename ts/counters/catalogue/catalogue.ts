import { ascending } from "../../support/ascending.js";
import { UsageError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import type { Dialect } from "../expression/syntax.js";
import { CONSTANTS } from "./constants.js";
import { type Counter, type CounterKind, kindOf } from "./counter.js";
import { compareCounters, type Difference, type ExpectedCounter } from "./diff.js";
import type { Row } from "./file.js";

/** The counters of every architecture. Where a name is defined twice the first counts, as in the profiler. */
export class Catalogue {
  /** In natural order. */
  readonly architectures: readonly string[];
  private readonly byArchitecture = new Map<string, Map<string, Counter>>();
  private readonly byId: Counter[] = [];

  /** @internal */
  constructor(
    readonly dialect: Dialect,
    rows: readonly Row[],
  ) {
    for (const { architecture, definition } of rows) {
      if (!this.byArchitecture.has(architecture)) this.addArchitecture(architecture);
      const { name, block, event, expression, location } = definition;
      const description = definition.description || (dialect === "legacy" ? expression || name : "");
      const kind = kindOf(definition);
      this.add({ architecture, name, kind, block, event, expression, description, location });
    }
    const key = (name: string) => name.padStart(32);
    this.architectures = [...this.byArchitecture.keys()].sort((a, b) => ascending(key(a), key(b)));
  }

  /** An unknown architecture has none. */
  counters(architecture: string, kind?: CounterKind): Counter[] {
    const counters = [...(this.countersOf(architecture)?.values() ?? [])];
    return kind ? counters.filter((counter) => counter.kind === kind) : counters;
  }

  counter(architecture: string, nameOrId: string | number): Counter | undefined {
    const counters = this.countersOf(architecture);
    if (typeof nameOrId === "number") {
      const counter = this.byId[nameOrId];
      return counter && counters?.get(counter.name) === counter ? counter : undefined;
    }
    const counter = counters?.get(nameOrId);
    if (counter || this.dialect === "sdk") return counter;
    // rocprof v1 and v2 name one instance of a basic counter `NAME[i]`.
    const whole = counters?.get(nameOrId.replace(/\[\d+\]$/, ""));
    return whole?.kind === "basic" ? whole : undefined;
  }

  has(architecture: string, nameOrId: string | number): boolean {
    return this.counter(architecture, nameOrId) !== undefined;
  }

  /**
   * How an architecture's counters differ from a table. Constants and fields that it leaves out do not count.
   * With `kind`, neither do the counters of another kind.
   */
  compare(architecture: string, table: readonly ExpectedCounter[], kind?: "basic" | "derived"): Difference[] {
    const kindOf = (row: ExpectedCounter) =>
      row.kind ??
      (row.expression ? "derived" : row.block ? "basic" : this.counter(architecture, row.name)?.kind);
    const expected = kind ? table.filter((row) => (kindOf(row) ?? kind) === kind) : table;
    return compareCounters(architecture, expected, this.counters(architecture, kind));
  }

  /** The architecture whose counters an agent of this name gets. @internal */
  architectureFor(agent: string): string | undefined {
    // rocprof v1 and v2 fall back on the family, which is the name without its last two digits.
    const name = agent.split(":")[0]!;
    const candidates = this.dialect === "sdk" ? [agent] : [name, name.slice(0, -2)];
    return candidates.find((candidate) => this.byArchitecture.has(candidate));
  }

  /** @internal */
  requireArchitecture(name: string): string {
    const architecture = this.architectureFor(name);
    if (architecture) return architecture;
    const known = this.architectures.join(", ");
    throw new UsageError(`the catalogue has no architecture ${quote(name)}; it has ${known}`);
  }

  private countersOf(architecture: string): Map<string, Counter> | undefined {
    return this.byArchitecture.get(this.architectureFor(architecture) ?? "");
  }

  private addArchitecture(architecture: string): void {
    this.byArchitecture.set(architecture, new Map());
    for (const name of CONSTANTS[this.dialect]) {
      const description = `Constant value ${name} from agent properties`;
      this.add({ architecture, name, kind: "constant", block: "", event: "", expression: "", description });
    }
  }

  private add(fields: Omit<Counter, "id">): void {
    const counter = Object.freeze({ id: this.byId.length, ...fields });
    this.byId.push(counter);
    const counters = this.byArchitecture.get(counter.architecture)!;
    if (!counters.has(counter.name)) counters.set(counter.name, counter);
  }
}

/** What changed from one catalogue to another, constants aside, on one architecture or on all. */
export function diffCatalogues(before: Catalogue, after: Catalogue, architecture?: string): Difference[] {
  if (architecture !== undefined && !before.architectureFor(architecture))
    after.requireArchitecture(architecture);
  const all = new Set([...before.architectures, ...after.architectures]);
  const defined = (catalogue: Catalogue, name: string) =>
    architecture || catalogue.architectures.includes(name)
      ? catalogue.counters(name).filter(({ kind }) => kind !== "constant")
      : [];
  const chosen = architecture ? [architecture] : [...all];
  return chosen.flatMap((name) => compareCounters(name, defined(before, name), defined(after, name)));
}
