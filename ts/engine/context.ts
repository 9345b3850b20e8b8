import { DOMAINS, type Domain, isDomain } from "../model/domains/index.js";
import type { Profile } from "../model/profile.js";
import { didYouMean } from "../model/suggest.js";
import type { ProfileRecord, Table } from "../model/table.js";
import type { RuleContext, Violation } from "../rules/rule.js";
import { Outcome, type ReportedRule } from "./outcome.js";

/** A user's rule runs without a type check, and a misspelt domain would merely have no records. */
function known<D extends Domain>(domain: D): D {
  if (isDomain(domain)) return domain;
  throw new TypeError(`there is no domain "${domain}"${didYouMean(String(domain), Object.keys(DOMAINS))}`);
}

/** What one rule sees of one run. */
export class Context extends Outcome implements RuleContext {
  constructor(
    planned: ReportedRule,
    readonly options: unknown,
    readonly profile: Profile,
  ) {
    super(planned, profile.name);
  }

  records = <D extends Domain>(domain: D): Iterable<ProfileRecord<D>> => this.walk(known(domain));

  tables = (...domains: readonly Domain[]): Table[] =>
    this.profile
      .tables(...(domains.length > 0 ? domains.map(known) : (this.planned.rule.needs ?? [])))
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

  private isJudged = (table: Table): boolean =>
    this.planned.rule.formats?.includes(table.file.format) ?? true;

  private *walk<D extends Domain>(domain: D): Iterable<ProfileRecord<D>> {
    for (const table of this.profile.preferred(domain, this.isJudged)) {
      for (let row = 0; row < table.length; row++) {
        this.examined++;
        yield table.record<D>(row);
      }
    }
  }
}
