import { describeRecord, snapshotRecord } from "../model/describe.js";
import type { Location } from "../model/location.js";
import { MAX_EXAMPLES } from "../model/problem.js";
import type { Finding, Severity } from "../model/report.js";
import type { Row, Table } from "../model/table.js";
import type { Violation } from "../rules/rule.js";
import { sumOf } from "../support/statistics.js";

export interface FindingPolicy {
  /** For violations that name no severity of their own. */
  defaultSeverity: Severity;
  /** For all violations, whatever they name. */
  forcedSeverity?: Severity | undefined;
  /** Sees every violation, and returns true for one that the user has accepted. */
  accepts?: ((finding: Finding) => boolean) | undefined;
}

function isRow(subject: Row | Location): subject is Row {
  return typeof subject.table === "object";
}

function subjectsOf({ at }: Violation): readonly (Row | Location)[] {
  return at === undefined ? [] : Array.isArray(at) ? at : [at as Row | Location];
}

export function rowsOf(violation: Violation): Row[] {
  return subjectsOf(violation).filter(isRow);
}

function toFinding(violation: Violation, severity: Severity): Finding {
  const subjects = subjectsOf(violation);
  const first = subjects.find(isRow);
  return {
    message: first ? `${describeRecord(first)}: ${violation.message}` : violation.message,
    severity,
    locations: subjects.map((subject) => (isRow(subject) ? subject.table.locate(subject.row) : subject)),
  };
}

/** A copy that refers to no table, so that the run can be freed while the result is kept. */
export function detached(violation: Violation): Violation {
  const { message, locations } = toFinding(violation, "error");
  return { ...violation, message, at: locations };
}

/** The same fault of the same record has the same identity in every format. */
function identityOf(message: string, { table, row }: Row): string {
  return [table.domain, table.cell("correlation_id", row), table.cell("counter", row), message].join("\n");
}

/** Counts every violation of one rule, and keeps the first few as findings. */
export class FindingCollector {
  readonly counts = { error: 0, warning: 0, accepted: 0 };
  private readonly kept: Record<Severity, Finding[]> = { error: [], warning: [] };
  private readonly byIdentity = new Map<string, Finding>();
  private readonly twins = new Map<Finding, number>();
  private readonly seenPerTable = new Map<Table | undefined, number>();

  constructor(private readonly policy: FindingPolicy) {}

  /** Returns its severity. One that the user has accepted counts as a warning. */
  add(violation: Violation): Severity {
    const { forcedSeverity, defaultSeverity, accepts } = this.policy;
    const severity = forcedSeverity ?? violation.severity ?? defaultSeverity;
    const count = violation.count ?? 1;
    if (
      accepts &&
      [violation, violation.formerly].some((said) => said && accepts(toFinding(said, severity)))
    ) {
      this.counts.accepted += count;
      return "warning";
    }
    this.counts[severity] += count;
    const rows = rowsOf(violation);
    const seen = this.seenPerTable.get(rows[0]?.table) ?? 0;
    const hasRoom = this.kept[severity].length < MAX_EXAMPLES;
    // Even with no room left, a table's first violations may add their places to findings from another format.
    if (!hasRoom && seen >= MAX_EXAMPLES) return severity;
    this.seenPerTable.set(rows[0]?.table, seen + 1);
    this.keep(violation, severity, rows, hasRoom);
    return severity;
  }

  /** Errors first. */
  findings(): Finding[] {
    return [...this.kept.error, ...this.kept.warning].slice(0, MAX_EXAMPLES);
  }

  /** The violations that `findings()` shows only as a further place of the same fault in another format. */
  merged(): number {
    return sumOf(this.findings(), (finding) => this.twins.get(finding));
  }

  private keep(violation: Violation, severity: Severity, rows: Row[], hasRoom: boolean): void {
    const finding = toFinding(violation, severity);
    const first = rows[0];
    if (first) {
      finding.records = rows.map(snapshotRecord);
      const identity = identityOf(violation.message, first);
      const twin = this.byIdentity.get(identity);
      if (
        twin &&
        !twin.locations.some(({ file }) => finding.locations.some((other) => other.file === file))
      ) {
        twin.locations.push(...finding.locations);
        twin.records?.push(...finding.records);
        this.twins.set(twin, (this.twins.get(twin) ?? 0) + 1);
        return;
      }
      if (hasRoom && !twin) this.byIdentity.set(identity, finding);
    }
    if (hasRoom) this.kept[severity].push(finding);
  }
}
