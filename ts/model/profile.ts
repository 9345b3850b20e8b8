import type { Domain } from "./domains/index.js";
import type { ProfileFile } from "./file.js";
import { CONVERTED, FORMAT_LABELS, FORMATS, type Format, traitsOf } from "./format.js";
import type { Location } from "./location.js";
import { storedColumn, Table, type TableData } from "./table.js";

/** What reading one file yields. */
export interface FileData extends ProfileFile {
  /** The tables of each process in the file; only a merged file has more than one. */
  readonly processes: readonly (readonly TableData[])[];
}

/** What readers can be asked for. `shown_trace` makes a trace's `content` its tables as Perfetto shows them. @internal */
export type Demand = Domain | "shown_trace" | "flows";

/** One format's account of a run: a JSON file, a trace, or all its CSV files together. @internal */
export class Source {
  readonly tables: Table[] = [];
  readonly files: ProfileFile[] = [];
  /** True for the further processes of a merged file, which the run's other files do not describe. */
  standalone = false;

  /** @internal */
  constructor(
    readonly format: Format,
    /** True if `rocpd convert` wrote it. */
    readonly converted: boolean,
    /** @internal The id of the database that holds the process, or that it was converted from. */
    readonly guid: string | undefined,
  ) {}

  get label(): string {
    return `${this.converted ? "converted " : ""}${FORMAT_LABELS[this.format]}`;
  }

  /** The table of a domain, if it has records. */
  table(domain: Domain): Table | undefined {
    return this.tables.find((table) => table.domain === domain && table.length > 0);
  }
}

/** Tables of these domains come one per kind of record, so several may stand in one source. */
const MANY_PER_SOURCE: readonly Domain[] = ["statistic", "other_record"];

/** Everything that the files of one run hold. */
export class Profile {
  /** The richest format first. @internal */
  readonly sources: Source[] = [];
  readonly files: readonly ProfileFile[];
  /** Set in a profile of passes that cannot be joined. @internal */
  whyNotMerged: { message: string; at: readonly Location[] } | undefined;
  private readonly owners = new Map<Table, Source>();

  /** @internal */
  constructor(
    readonly name: string,
    files: readonly FileData[],
  ) {
    this.files = files;
    const rank = (file: FileData) => FORMATS.indexOf(file.format) * 2 + Number(file.dialect === CONVERTED);
    for (const file of [...files].sort((a, b) => rank(a) - rank(b))) {
      for (const tables of file.processes) this.add(file, tables);
    }
    this.setMergedProcessesAside();
  }

  /** The tables with records of these domains, in every format. */
  tables(...domains: readonly Domain[]): Table[] {
    const found: Table[] = [];
    for (const source of this.sources)
      for (const table of source.tables)
        if (table.length > 0 && domains.includes(table.domain)) found.push(table);
    return found;
  }

  /** Each record of a domain once: the tables of the richest format that has it, and `accepts` them. @internal */
  preferred(domain: Domain, accepts: (table: Table) => boolean = () => true): Table[] {
    const tables = this.tables(domain).filter(accepts);
    const first = tables[0];
    return tables.filter(
      (table) => table.file === first!.file || this.sourceOf(table) === this.sourceOf(first!),
    );
  }

  /** @internal */
  sourceOf(table: Table): Source {
    return this.owners.get(table)!;
  }

  /** The table of `domain` that goes with `table`: from the same source, or else from the run's richest. @internal */
  companion(table: Table, domain: Domain): Table | undefined {
    const source = this.sourceOf(table);
    const isShared = (other: Table) =>
      source.standalone ? traitsOf(other.file).describesAll : !this.sourceOf(other).standalone;
    return source.table(domain) ?? this.tables(domain).find(isShared);
  }

  /** Adds tables that are open already, as a process of their own. @internal */
  protected addProcess(file: ProfileFile, tables: readonly Table[]): void {
    const source = new Source(file.format, false, undefined);
    source.standalone = true;
    source.tables.push(...tables);
    for (const table of tables) this.owners.set(table, source);
    this.sources.push(source);
  }

  private add(file: FileData, tables: readonly TableData[]): void {
    const converted = file.dialect === CONVERTED;
    const guid = tables.map((table) => storedColumn(table, "guid")?.get(0)).find(Boolean);
    const hasRoom = (source: Source) =>
      source.format === file.format &&
      source.converted === converted &&
      (guid ?? source.guid) === source.guid &&
      tables.every(({ domain }) => MANY_PER_SOURCE.includes(domain) || !source.table(domain));
    const isPart = traitsOf(file).isSplit && (converted || file.processes.length === 1);
    let source = isPart ? this.sources.find(hasRoom) : undefined;
    if (!source) {
      source = new Source(file.format, converted, guid);
      this.sources.push(source);
    }
    source.files.push(file);
    const opened: Table[] = [];
    // A parent is listed before its children.
    for (const data of tables) {
      const table = new Table(
        data,
        file,
        opened.find((other) => other.domain === data.parent?.domain),
      );
      opened.push(table);
      this.owners.set(table, source);
    }
    source.tables.push(...opened);
  }

  private setMergedProcessesAside(): void {
    const pidOf = (source: Source) => source.tables.find((table) => table.stores("pid"))?.cell("pid", 0);
    // Converted CSV files together are one merged file: each leaves out the processes that lack its records.
    const isConvertedCsv = (source: Source) => traitsOf(source).isSplit && source.converted;
    const byFile = [
      ...this.files.map((file) =>
        this.sources.filter((source) => source.files.includes(file) && !isConvertedCsv(source)),
      ),
      this.sources.filter(isConvertedCsv),
    ];
    // The process of a file that has only one decides, or else the first of the first merged file.
    const pids = [...byFile].sort((a, b) => a.length - b.length).map(([source]) => source && pidOf(source));
    const pid = pids.find((candidate) => candidate !== undefined);
    for (const merged of byFile.filter((sources) => sources.length > 1)) {
      const database = this.sources.find(({ format, standalone }) => format === "rocpd" && !standalone);
      const described = merged[0]!.converted
        ? merged.find((source) =>
            database?.guid && source.guid ? source.guid === database.guid : pid && pidOf(source) === pid,
          )
        : (merged.find((source) => pidOf(source) === pid) ?? merged[0]);
      for (const source of merged) source.standalone = source !== described;
    }
  }
}
