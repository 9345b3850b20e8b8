import { ASPECT_LABELS, ASPECTS, isInDoubt, STATES, stateOf, worstVerdicts } from "../../model/aspects.js";
import type { Aspect, AspectVerdict, Report, Status } from "../../model/report.js";
import { groupBy } from "../../support/group-by.js";
import { count, listFew } from "../../support/wording.js";
import { glanceAt } from "../glance.js";
import { type Child, h } from "./dom.js";
import type { Scope } from "./entries.js";
import { statusIcon } from "./status.js";
import { type Go, WHOLE_REPORT } from "./view.js";

const MAX_COUNTERS = 10;
const MAX_MEASUREMENTS = 2;

const STATUS_OF: Record<(typeof STATES)[number], Status> = {
  dead: "failed",
  wrong: "failed",
  doubtful: "warned",
  consistent: "passed",
  "not-checked": "not-applicable",
};

const statusOf = (verdict: AspectVerdict) => STATUS_OF[stateOf(verdict)];
const wordFor = (state: string) => state.replace("-", " ");
/** The worst first. */
function verdictsOn(aspect: Aspect, scopes: readonly Scope[]): AspectVerdict[] {
  return worstVerdicts(scopes.flatMap(({ aspects = [] }) => aspects.filter((one) => one.aspect === aspect)));
}

/** "wrong in 2 runs", "consistent in 40" */
function describeRuns(aspect: Aspect, runs: readonly Scope[]): string[] {
  const states = runs.flatMap((run) => verdictsOn(aspect, [run]).slice(0, 1).map(stateOf));
  return STATES.map((state) => ({ state, amount: states.filter((own) => own === state).length }))
    .filter(({ amount }) => amount > 0)
    .map(({ state, amount }, index) => `${wordFor(state)} in ${index > 0 ? amount : count(amount, "run")}`);
}

function tile(aspect: Aspect, scopes: readonly Scope[], go: Go | undefined): Child {
  const verdicts = verdictsOn(aspect, scopes);
  const [worst] = verdicts;
  if (!worst) return undefined;
  const runs = scopes.filter(({ files }) => files.length > 0);
  const word = wordFor(stateOf(worst));
  const shares = runs.length > 1 ? describeRuns(aspect, runs) : [];
  const isMixed = worst.counters && verdicts.some((other) => stateOf(other) !== stateOf(worst));
  // What was found across the runs can be worse than any of them.
  const state = shares[0]?.startsWith(word) ? shares.shift() : word;
  const click = () => {
    go!({ ...WHOLE_REPORT, aspect });
    document.querySelector(".filters")!.closest(".card")!.scrollIntoView();
  };
  return h(
    "div",
    { class: `tile ${statusOf(worst)}` },
    h("h3", {}, ASPECT_LABELS[aspect]),
    h("p", { class: "state" }, statusIcon(statusOf(worst)), isMixed && "some ", state),
    shares.length > 0 && h("p", {}, state === word && "Taken one by one: ", shares.join(", ")),
    (runs.length < 2 || isInDoubt(worst)) &&
      h("p", { class: "note reason", title: worst.reason }, worst.reason),
    go && isInDoubt(worst) && h("button", { class: "link", click }, "Show the findings"),
  );
}

const fact = (label: string, text: string, kind?: string) => [
  h("dt", { class: kind }, label),
  h("dd", {}, text),
];

function counterFacts(scopes: readonly Scope[]): HTMLElement[] {
  const named = verdictsOn("counters", scopes).filter(({ counters }) => counters);
  return groupBy(named, stateOf).flatMap((alike) => {
    const names = alike.flatMap(({ counters }) => counters!);
    return fact(`${wordFor(stateOf(alike[0]!))} counters`, listFew(names, MAX_COUNTERS), statusOf(alike[0]!));
  });
}

/** The verdict on each aspect, and what was recorded. A report of the first release has neither. */
export function atAGlance(report: Report, scopes: readonly Scope[], go?: Go): HTMLElement[] {
  const tiles = ASPECTS.flatMap((aspect) => tile(aspect, scopes, go) ?? []);
  if (tiles.length === 0) return [];
  const passes = report.measurements?.map(({ name, runs }) => `${name} (${count(runs.length, "run")})`) ?? [];
  const facts = [...glanceAt(report), ["Passes of", listFew(passes, MAX_MEASUREMENTS)] as const]
    .filter(([label, text]) => text && label !== "Usable")
    .flatMap(([label, text]) => fact(label, text));
  return [h("div", { class: "tiles" }, tiles), h("dl", { class: "facts" }, counterFacts(scopes), facts)];
}
