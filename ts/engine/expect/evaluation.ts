import { RUN_FIELDS } from "../../formula/fields/derived.js";
import { fieldOf } from "../../formula/fields/fields.js";
import { Frame } from "../../formula/fields/frame.js";
import type { Formula } from "../../formula/formula.js";
import { isDomain } from "../../model/domains/index.js";
import type { Location } from "../../model/location.js";
import type { Profile } from "../../model/profile.js";
import type { RuleContext } from "../../rules/rule.js";
import { sumOf } from "../../support/statistics.js";
import { list } from "../../support/wording.js";
import type { Query } from "./compile.js";
import { type Audience, Grouping } from "./grouping.js";
import { eachSelected, nearestText, type Selection, select } from "./selection.js";
import { type Clause, firstUnmet } from "./tallies.js";

export type Verdicts = Pick<RuleContext, "report" | "examine" | "skip">;

function isOfRun({ inputs }: Formula, { domains }: Query): boolean {
  return inputs.every(
    ({ text }) => text in RUN_FIELDS && domains.every((domain) => fieldOf(domain, text) === RUN_FIELDS[text]),
  );
}

function audienceOf({ domains, where, given }: Query, { report }: Verdicts): Audience {
  const clauses = where.map(({ subject, expected }) =>
    subject.text === expected ? expected : `${subject.text} is ${expected}`,
  );
  return {
    noun: `${list(domains, "or")}${domains.some(isDomain) ? " record" : ""}`,
    filter: list([...(given.format ? [`the format is ${given.format}`] : []), ...clauses]),
    report,
  };
}

/** Whether an optional expectation has applied to any run so far and, if not, why. */
export class Usage {
  isUsed = false;
  reason: string | undefined;

  miss(reason: string, advice: string): void {
    // A reason that ends in "did you mean ...?" is the most useful.
    const full = reason + advice;
    if (this.reason === undefined || (full.endsWith("?") && !this.reason.endsWith("?"))) this.reason = full;
  }
}

/** One expectation applied to the records of one run, or of one run after another. */
export class Evaluation {
  private readonly audience: Audience;
  private readonly grouping: Grouping;
  /** The parts of the selector that take or leave a whole run. */
  private readonly ofRun: Clause[];
  private examined = 0;
  private lack: string | undefined;
  private advice = "";
  private searched: Location | undefined;

  constructor(
    private readonly query: Query,
    private readonly verdicts: Verdicts,
    private readonly usage: Usage,
  ) {
    this.ofRun = query.where.filter(({ subject }) => isOfRun(subject, query));
    this.audience = audienceOf(query, verdicts);
    this.grouping = new Grouping(query.block, this.audience);
  }

  add(profile: Profile): void {
    const { query, grouping } = this;
    if (profile.whyNotMerged) {
      this.lack = profile.whyNotMerged.message;
      this.usage.isUsed = true;
      this.verdicts.report(profile.whyNotMerged);
      return;
    }
    const run = new Frame(profile, "run");
    const isLeftOut = firstUnmet(this.ofRun, run, 0) !== undefined;
    const { frames, lack }: Selection = isLeftOut ? { frames: [] } : select(query, profile);
    const rows = sumOf(frames, (frame) => frame.length);
    // To show that there is no record, it is the files that were examined.
    this.examined += rows === 0 && query.block.allowsNone ? profile.files.length : rows;
    if (lack) {
      this.lack = lack.message;
      // A column's name is checked with the config, so only the format can be why it is absent.
      this.usage.isUsed ||= !lack.isOfCounter;
      if (!query.given.optional) this.verdicts.report({ message: lack.message, at: { file: lack.file } });
      return;
    }
    // With `per: run`, a run without records must still form a group, so that it can fail.
    if (!isLeftOut && query.block.per.length > 0 && query.block.per.every((column) => isOfRun(column, query)))
      grouping.open(run, 0);
    eachSelected(query, frames, (frame, row) => grouping.add(frame, row));
    if (!query.isOfJob) this.searched = { file: (frames[0] ?? run).locate(0).file };
    if (grouping.isEmpty) this.advice ||= nearestText(query, frames);
  }

  finish(): void {
    const { noun, filter } = this.audience;
    if (this.grouping.isEmpty && this.query.given.optional) {
      const reason = this.lack ?? `found no ${noun}s${filter && ` where ${filter}`}`;
      this.verdicts.skip(reason);
      this.usage.miss(reason, this.lack ? "" : this.advice);
      return;
    }
    this.usage.isUsed = true;
    this.verdicts.examine(this.examined);
    if (!(this.lack && this.grouping.isEmpty)) this.grouping.finish(this.advice, this.searched);
  }
}
