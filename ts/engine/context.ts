import { columnsOf, type Domain, isColumn, knownDomain } from "../model/domains/index.js";
import type { Profile } from "../model/profile.js";
import type { ProfileRecord, Table } from "../model/table.js";
import type { RuleContext, Violation } from "../rules/rule.js";
import { didYouMean } from "../support/suggest.js";
import { Outcome, type ReportedRule, type ViolationListener } from "./outcome.js";

/** A user's rule runs without a type check, and a misspelt name would merely find nothing. */
const crash = (problem: string) => new TypeError(problem);

/** What `await`, `JSON.stringify` and libraries ask of any object. */
const PROBES = /^(then|toJSON|length|[^a-z].*)$/i;

const FIELD_GUARD: ProxyHandler<ProfileRecord> = {
  get(record, name) {
    if (typeof name === "symbol" || name in record || isColumn(name) || PROBES.test(name))
      return Reflect.get(record, name);
    const { domain } = record.table;
    throw crash(`${domain} has no field "${name}"${didYouMean(name, columnsOf(domain))}`);
  },
};

/** What one rule sees of one run. */
export class Context extends Outcome implements RuleContext {
  constructor(
    planned: ReportedRule,
    readonly options: unknown,
    readonly profile: Profile,
    onViolation?: ViolationListener,
  ) {
    super(planned, profile.name, onViolation);
  }

  records = <D extends Domain>(domain: D): Iterable<ProfileRecord<D>> => this.walk(this.known<D>(domain));

  tables = (...domains: readonly Domain[]): Table[] =>
    this.profile
      .tables(
        ...(domains.length > 0 ? domains.map((name) => this.known(name)) : (this.planned.rule.needs ?? [])),
      )
      .filter(this.isJudged);

  scan = (table: Table, judge: (row: number) => string | Violation | undefined): void => {
    this.examined += table.length;
    for (let row = 0; row < table.length; row++) {
      const verdict = judge(row);
      if (verdict === undefined) continue;
      const at = { table, row };
      this.report(typeof verdict === "string" ? { message: verdict, at } : { at, ...verdict });
    }
  };

  private known<D extends Domain>(name: D): D {
    const { needs, acrossPasses } = this.planned.rule;
    // Without that, the rule is given one run at a time, and would find nothing.
    if (name === "merged_dispatch" && !acrossPasses && !needs?.includes(name))
      throw crash('a rule that reads merged_dispatch must say so: needs: ["merged_dispatch"]');
    return knownDomain<D>(name, crash);
  }

  private isJudged = (table: Table): boolean =>
    this.planned.rule.formats?.includes(table.file.format) ?? true;

  private *walk<D extends Domain>(domain: D): Iterable<ProfileRecord<D>> {
    for (const table of this.profile.preferred(domain, this.isJudged)) {
      for (let row = 0; row < table.length; row++) {
        this.examined++;
        yield new Proxy<ProfileRecord<D>>(table.record<D>(row), FIELD_GUARD);
      }
    }
  }
}
