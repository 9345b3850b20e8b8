import type { Domain } from "../model/domains/index.js";
import type { Profile } from "../model/profile.js";
import type { ProfileRecord, Table } from "../model/table.js";
import type { Rule, RuleContext, Violation } from "../rules/rule.js";
import type { FindingCollector } from "./findings.js";

/** What one rule sees of one run, and what it has said about it. */
export class Context implements RuleContext {
  examined = 0;
  summary: string | undefined;
  skipReason: string | undefined;

  constructor(
    private readonly rule: Rule,
    readonly options: unknown,
    readonly profile: Profile,
    private readonly collector: FindingCollector,
  ) {}

  // Arrow functions, so that a rule can destructure its context.
  records = <D extends Domain>(domain: D): Iterable<ProfileRecord<D>> => this.walk(domain);

  tables = (...domains: readonly Domain[]): Table[] =>
    this.profile.tables(...(domains.length > 0 ? domains : (this.rule.needs ?? []))).filter(this.isJudged);

  scan = (table: Table, judge: (row: number) => string | Violation | undefined): void => {
    this.examined += table.length;
    for (let row = 0; row < table.length; row++) {
      const verdict = judge(row);
      if (verdict === undefined) continue;
      const at = { table, row };
      this.collector.add(typeof verdict === "string" ? { message: verdict, at } : { at, ...verdict });
    }
  };

  examine = (count: number): void => {
    this.examined += count;
  };

  report = (violation: Violation): void => this.collector.add(violation);

  summarize = (summary: string): void => {
    this.summary = summary;
  };

  skip = (reason: string): void => {
    this.skipReason ??= reason;
  };

  private isJudged = (table: Table): boolean => this.rule.formats?.includes(table.file.format) ?? true;

  private *walk<D extends Domain>(domain: D): Iterable<ProfileRecord<D>> {
    for (const table of this.profile.preferred(domain, this.isJudged)) {
      for (let row = 0; row < table.length; row++) {
        this.examined++;
        yield table.record<D>(row);
      }
    }
  }
}
