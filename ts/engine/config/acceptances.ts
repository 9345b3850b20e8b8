import { searcher } from "../../formula/search.js";
import type { Location } from "../../model/location.js";
import type { Finding } from "../../model/report.js";
import type { Rule } from "../../rules/rule.js";
import { messageOf } from "../../support/errors.js";
import type { KeyPath } from "../../support/mistake.js";
import { quote } from "../../support/wording.js";
import type { JobCheck, OfferedRule } from "../offered-rule.js";
import { Outcome, type ReportedRule } from "../outcome.js";
import type { UserDocument } from "./document.js";
import type { Layer } from "./layers.js";
import { idsMatching } from "./rule-settings.js";
import type { Acceptance, TextFilter } from "./schema.js";

/** It has a result and takes a severity like a rule, but there is nothing in a profile for it to check. */
export const UNUSED_ACCEPTANCE = {
  id: "config/unused-acceptance",
  description: "Each acceptance of the config matches a finding in some run of the job.",
  severity: "warning",
  hint: "if the fault is gone, remove the acceptance, so that its return is seen",
} as Rule;

interface Entry {
  given: Acceptance;
  place: Location[];
  ids: string[];
  covers(finding: Finding, run: string | undefined): boolean;
  isUsed: boolean;
}

function filterOf(filter: TextFilter | undefined, document: UserDocument, path: KeyPath) {
  if (filter === undefined) return undefined;
  if (typeof filter === "string") return (text: string) => text.includes(filter);
  try {
    return searcher(filter.matches);
  } catch (error) {
    throw document.error(path, messageOf(error));
  }
}

function entryOf(
  given: Acceptance,
  offered: readonly OfferedRule[],
  document: UserDocument,
  path: KeyPath,
): Entry {
  const [inMessage, inFile, inRun] = (["message", "file", "run"] as const).map((key) =>
    filterOf(given[key], document, [...path, key]),
  );
  const line = document.lineOf(path);
  return {
    given,
    place: line ? [{ file: document.name, line }] : [],
    ids: idsMatching(given.rule, offered, document, [...path, "rule"]),
    covers: ({ message, locations }, run) =>
      (!inMessage || inMessage(message)) &&
      (!inFile || locations.some(({ file }) => inFile(file))) &&
      (!inRun || (run !== undefined && inRun(run))),
    isUsed: false,
  };
}

/** The config's `accept` list, and which of its entries have matched so far. */
export class Acceptances {
  private readonly entries: Entry[];

  constructor(layers: readonly Layer[], offered: readonly OfferedRule[]) {
    this.entries = layers.flatMap(({ config: { accept = [] }, document }) =>
      accept.map((given, index) => entryOf(given, offered, document, ["accept", index])),
    );
  }

  forRule(id: string): ReportedRule["accepts"] {
    const entries = this.entries.filter(({ ids }) => ids.includes(id));
    if (entries.length === 0) return undefined;
    return (finding, run) => {
      const matching = entries.filter(({ covers }) => covers(finding, run));
      for (const entry of matching) entry.isUsed = true;
      return matching.length > 0;
    };
  }

  /** Warns of entries that matched nothing, unless a rule that they name was left out of this check. */
  unused(considered: ReadonlySet<string>, planned: ReportedRule): JobCheck[] {
    const judged = this.entries.filter(({ ids }) => ids.every((id) => considered.has(id)));
    if (judged.length === 0) return [];
    const conclude = () => {
      const outcome = new Outcome(planned);
      outcome.examine(judged.length);
      for (const { given, place } of judged.filter(({ isUsed }) => !isUsed)) {
        outcome.report({
          message: `no finding of ${given.rule} matches the acceptance ${quote(given.reason)}`,
          at: place,
        });
      }
      return outcome.result();
    };
    return [{ id: planned.rule.id, conclude }];
  }
}
