import { asReport, type RuleResult } from "../../model/report.js";
import { worstFirst } from "../../model/status.js";
import { count } from "../../support/wording.js";
import { showNumber } from "../numbers.js";
import { type Child, card, folded, h, note, sheet, withCode } from "./dom.js";
import type { Scope } from "./entries.js";
import { kernelTable } from "./kernels.js";
import type { Descriptions, PageData } from "./page-data.js";
import { statusIcon } from "./status.js";
import { atAGlance } from "./usable.js";

function ruleTable(label: string, results: readonly RuleResult[], descriptions: Descriptions): HTMLElement {
  const rows = results.map(({ rule, status, examined, summary, accepted, remedy }) => {
    const notes = [summary, remedy, accepted && `${count(accepted, "finding")} accepted`].filter(Boolean);
    return [
      status !== "not-applicable" && showNumber(examined),
      [statusIcon(status), rule],
      [...withCode(descriptions[rule]), notes.length > 0 && note(notes.join("; "))],
    ];
  });
  return sheet(label, ["Examined", "Rule", "What holds when it passes"], 1, rows);
}

/** Those that found nothing are folded away. */
function ruleTables(results: readonly RuleResult[], descriptions: Descriptions): Child[] {
  const isQuiet = ({ status, accepted }: RuleResult) =>
    (status === "passed" && !accepted) || status === "not-applicable";
  const notable = worstFirst(
    results.filter((result) => !isQuiet(result)),
    ({ status }) => status,
  );
  const quiet = (["passed", "not-applicable"] as const).map((status) => {
    const alike = results.filter((result) => result.status === status && isQuiet(result));
    const title = `${count(alike.length, "rule")} ${status.replace("-", " ")}`;
    return alike.length > 0 && folded(title, ruleTable(title, alike, descriptions));
  });
  return [notable.length > 0 && ruleTable("Rules with findings", notable, descriptions), ...quiet];
}

function kernelTime({ overview }: Scope): Child[] {
  return overview
    ? kernelTable(overview)
    : [note("There is no table, as the check was made without the option overview.")];
}

/** What the top of the page says of the job, for one of its runs. */
function runAtAGlance(scope: Scope, { report }: PageData): Child[] {
  const measurements = report.measurements?.filter(({ runs }) => runs.includes(scope.name));
  return atAGlance({ ...asReport({ ...scope, ok: true }), measurements }, [scope]);
}

/** What is shown of one run whatever its findings are. */
export function runPanels(scope: Scope, data: PageData): Child[] {
  const isRun = scope.files.length > 0;
  const panel = (title: string, body: Child[]) =>
    body.length > 0 && card(title, h("span", { class: "note", title: scope.name }, scope.label), ...body);
  return [
    isRun && data.report.runs.length > 1 && panel("This run", runAtAGlance(scope, data)),
    isRun && panel("Time per kernel", kernelTime(scope)),
    panel("Rules", ruleTables(scope.results, data.descriptions)),
  ];
}
