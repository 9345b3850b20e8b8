import { traitsOf } from "../../../model/format.js";
import { describeLocation } from "../../../model/location.js";
import type { Profile } from "../../../model/profile.js";
import { NO_ROW } from "../../../model/row-index.js";
import type { Row, Table } from "../../../model/table.js";
import type { Violation } from "../../rule.js";
import { WRAPPED } from "../../shared/counter-values.js";
import { DispatchValues } from "../shared/dispatch-values.js";
import { Binder, type SharePass } from "./bind.js";
import { causesOf, describeCause, whyBroken } from "./blame.js";
import type { Breach } from "./check.js";
import { Checklist } from "./checklist.js";
import { faultOfCount, isWellKnown } from "./counts.js";
import { DispatchFacts, FACTS, type Gpu } from "./facts.js";
import { type LawOfLife, LIFE, WAVE_CYCLES } from "./laws/life.js";
import { blockOf, type CounterName, fitOnePass, parseName } from "./names.js";
import { type LawOptions, lawsOf } from "./options.js";
import { CounterSurvey, type Stage } from "./survey.js";
import { WaveSizes } from "./wave-sizes.js";

type Checklists = Record<"waveCycles" | "life" | "laws", Checklist>;

const MAX_PLACES = 4;

/** The first scan only finds out which stages have violations. A second reports those of one, knowing the whole table. */
export interface SecondScan {
  stage: Stage;
  survey: CounterSurvey;
  report(violation: Violation): void;
  /** Is told the likely cause of a broken law. */
  hint?(hint: string): void;
}

/** A file of rocprof v1 does not show which pass had which counter. They are taken to share one if they fit into one. */
function passesOfFile({ file }: Table, names: readonly CounterName[]): SharePass {
  const { mixesPasses, borrowsTimes } = traitsOf(file);
  const isOnePass = !mixesPasses || (!borrowsTimes && fitOnePass(names));
  return () => isOnePass;
}

/** One pass over the values of a table, dispatch by dispatch. */
export class Scan {
  private readonly names: readonly CounterName[];
  private readonly survey: CounterSurvey;
  private readonly dispatch: DispatchValues;
  private readonly values: Float64Array;
  private readonly facts: DispatchFacts;
  private readonly binder: Binder;
  private readonly checks = new Map<string | undefined, Checklists>();
  private readonly isCount: readonly boolean[];
  private readonly isKnown: (boolean | undefined)[] = [];
  private readonly waveSlots: readonly number[];
  /** Ratios of the single XCCs, whose sum means nothing. */
  private readonly unsummable: readonly number[];
  private hasZero = false;
  private second: SecondScan | undefined;

  /** With `acrossPasses`, the table joins passes that have each been checked, and only what lies between them is new. */
  constructor(
    private readonly table: Table,
    profile: Profile,
    private readonly options: LawOptions,
    private readonly acrossPasses?: SharePass,
  ) {
    const texts = [...table.column("counter")!.distinct()];
    const names = texts.map(parseName);
    const slotsWhere = (holds: (name: CounterName) => unknown) =>
      names.flatMap((name, slot) => (holds(name) ? [slot] : []));
    // Outside a workload's folder, nothing shows that rocprofiler-compute has replaced a legacy file's times.
    const hasOwnTimes = traitsOf(table.file).conventions === "sdk" && !acrossPasses;
    const isByXcc = table.stores("xcc") && table.column("xcc")!.bounds()?.max !== 0;
    this.names = names;
    this.values = new Float64Array(names.length + FACTS.length + 1).fill(1);
    this.dispatch = new DispatchValues(table, texts, this.values.subarray(0, names.length));
    const factSlots = this.values.subarray(names.length, -1).fill(Number.NaN);
    this.facts = new DispatchFacts(
      table.parent ?? table,
      profile,
      factSlots,
      hasOwnTimes,
      options.overheadNs,
    );
    this.survey = new CounterSurvey(names, new WaveSizes(table.parent ?? table, this.facts.knowsGpus));
    this.binder = new Binder(names, this.values, acrossPasses ?? passesOfFile(table, names));
    this.isCount = names.map((name) => blockOf(name) !== undefined);
    this.waveSlots = slotsWhere(({ family, instance }) => family === "SQ_WAVES" && instance === "");
    this.unsummable = slotsWhere((name) => isByXcc && (!blockOf(name) || /_M(AX|IN)$/.test(name.family)));
  }

  run(second?: SecondScan): CounterSurvey {
    const { survey, facts, table } = this;
    this.second = second;
    let { gpu } = facts;
    let checks: Checklists | undefined;
    this.dispatch.forEach((row) => {
      survey.dispatches++;
      const record = table.parent ? table.parentRow(row) : row;
      facts.select(record);
      this.judgeCounts();
      // An empty launch runs nothing, so nothing follows from it.
      if (facts.launch.items === 0) return;
      if (!checks || gpu !== facts.gpu) checks = this.checksOf(facts.gpu);
      gpu = facts.gpu;
      const { waveCycles, life, laws } = checks;
      this.judgeWaves(record);
      if (waveCycles.checks.length > 0) this.judgeLife("wave-cycles", waveCycles);
      if (second) for (const slot of second.survey.dead.keys()) this.withdraw(slot);
      this.judgeLife("dead", life);
      this.judgeLaws(laws);
    });
    for (const slot of survey.dead.keys()) if (survey.nonZeros[slot]! > 0) survey.dead.delete(slot);
    return survey;
  }

  private checksOf({ architecture }: Gpu): Checklists {
    let checks = this.checks.get(architecture);
    if (!checks) {
      const { binder } = this;
      const laws = [...binder.checksOf(lawsOf(this.options), architecture), ...binder.checksOfSpellings()];
      checks = {
        waveCycles: new Checklist(binder.checksOf(WAVE_CYCLES, architecture), this.values),
        life: new Checklist(binder.checksOf(LIFE, architecture), this.values),
        laws: new Checklist(laws, this.values),
      };
      this.survey.spansPasses ||= laws.some(({ binding }) => binding.isAcrossPasses);
      this.checks.set(architecture, checks);
      this.survey.architectures.add(architecture);
    }
    return checks;
  }

  private judgeCounts(): void {
    const { values, isCount, survey } = this;
    const { zeros, nonZeros } = survey;
    const { rows } = this.dispatch;
    let examined = 0;
    let hasZero = false;
    for (let slot = 0; slot < rows.length; slot++) {
      if (rows[slot] === NO_ROW) continue;
      const value = values[slot]!;
      examined++;
      hasZero ||= value === 0;
      if (value === 0) zeros[slot]!++;
      else nonZeros[slot]!++;
      if (!(value >= 0 && value < WRAPPED) || (isCount[slot] && value !== Math.floor(value)))
        this.doubtCount(slot);
    }
    survey.examined.counts += examined;
    this.hasZero = hasZero;
    if (this.unsummable.length > 0) for (const slot of this.unsummable) this.withdraw(slot);
  }

  private doubtCount(slot: number): void {
    const { second, survey, table } = this;
    const [name, value] = [this.names[slot]!, this.values[slot]!];
    survey.isFinite &&= Number.isFinite(value);
    this.isKnown[slot] ??= isWellKnown(name);
    const isFraction = value > 0 && value < WRAPPED;
    if (isFraction) survey.fractions[slot]!++;
    // counters/finite and legacy/non-negative have these.
    const isReported =
      Number.isFinite(value) && (isFraction || traitsOf(table.file).conventions !== "legacy");
    // A team's own counter may be a ratio, and then most of its values have fractions.
    const isRatio = () => !second || 2 * second.survey.fractions[slot]! >= second.survey.nonZeros[slot]!;
    if (isFraction && !this.isKnown[slot] && isRatio()) {
      survey.alarmed.add("counts");
      return;
    }
    if (isReported && this.reportsNow("counts"))
      this.report([slot], faultOfCount(name, value, this.isKnown[slot], table.file));
    this.withdraw(slot);
  }

  private judgeWaves(record: number): void {
    const { launch, gpu } = this.facts;
    if (!launch.isKnown) return;
    let isLaunchInDoubt = false;
    for (const slot of this.waveSlots) {
      const waves = this.values[slot]!;
      if (Number.isNaN(waves)) continue;
      this.survey.examined.waves++;
      const fitsWide = launch.fits(waves, 64);
      const fitsNarrow = gpu.waveSizes.length > 1 ? launch.fits(waves, 32) : fitsWide;
      const size = fitsWide ? 64 : 32;
      const usual = fitsWide === fitsNarrow ? undefined : this.usualWaveSize(record, size);
      if ((fitsWide || fitsNarrow) && (usual ?? size) === size) continue;
      if (waves === 0) this.suspect(slot, "waves", "every kernel runs a wave");
      else isLaunchInDoubt = true;
      if (this.reportsNow("waves"))
        this.report([slot], {
          message: `${waves} waves do not fit the grid: ${usual ? `${launch.describe([usual])}, the size that other dispatches show` : launch.describe(gpu.waveSizes)}`,
        });
      this.withdraw(slot);
    }
    if (isLaunchInDoubt) this.facts.forgetLaunch();
  }

  /** The first scan counts the votes, and only a second knows the result. */
  private usualWaveSize(record: number, size: 32 | 64): number | undefined {
    if (this.second) return this.second.survey.waveSizes.usualFor(record);
    if (this.survey.waveSizes.vote(record, size)) this.survey.alarmed.add("waves");
    return undefined;
  }

  private judgeLife(stage: Stage, checks: Checklist): void {
    // Without a zero, a dispatch obeys them all, and is taken to be examined as much as the last.
    const breaches = this.hasZero || checks.compared === 0 ? checks.judge() : undefined;
    this.survey.examined[stage] += checks.compared;
    if (breaches?.length) this.noteZeros(stage, breaches);
  }

  private noteZeros(stage: Stage, breaches: readonly Breach[]): void {
    for (const { check, leftSlots } of breaches) {
      const { law, when, parts } = check.binding;
      // An earlier law has taken them.
      if (leftSlots.some((slot) => Number.isNaN(this.values[slot]))) continue;
      const witnesses = when?.slots ?? [];
      const reason = [
        ...witnesses.map((slot) => `${this.names[slot]!.text} is ${this.values[slot]}`),
        law.reason,
      ];
      for (const slot of leftSlots) this.suspect(slot, stage, reason.join(" and "));
      if ((law as LawOfLife).isOfWholeRun || parts) continue;
      if (this.reportsNow(stage))
        this.report(leftSlots, { message: `is 0, though ${reason.join(" and ")}` }, witnesses);
      this.withdraw(leftSlots[0]!);
    }
  }

  private judgeLaws(checks: Checklist): void {
    const isBroken = checks.judge().length > 0;
    this.survey.examined.laws += checks.compared;
    if (isBroken && this.reportsNow("laws")) this.reportLaws(checks);
  }

  private reportLaws(checks: Checklist): void {
    for (const cause of causesOf(checks.judgeEach(), checks.checks, this.names, this.values)) {
      const bindings = cause.breaches.map(({ check }) => check.binding);
      if (this.acrossPasses && !bindings.every(({ isAcrossPasses }) => isAcrossPasses)) continue;
      const isError = bindings.some(({ law }) => law.severity === "error");
      const violation: Violation = {
        message: describeCause(cause, this.names, this.values, this.facts.duration),
        severity: isError ? "error" : "warning",
        ...(cause.suspectsDuration && { undermines: ["counters", "durations"] }),
      };
      this.second!.hint?.(whyBroken(cause));
      this.report(cause.suspects, violation, [...cause.breaches[0]!.leftSlots, ...bindings[0]!.right.slots]);
    }
  }

  /** Notes that the stage has a violation, and says whether this scan is the one to report it. */
  private reportsNow(stage: Stage): boolean {
    this.survey.alarmed.add(stage);
    return this.second?.stage === stage;
  }

  private suspect(slot: number, stage: Stage, reason: string): void {
    const { dead } = this.survey;
    if (!dead.has(slot)) dead.set(slot, { stage, reason, at: this.rowOf(slot) });
  }

  private withdraw(slot: number): void {
    this.values[slot] = Number.NaN;
  }

  private rowOf(slot: number): Row {
    return { table: this.table, row: this.dispatch.rows[slot]! };
  }

  private report(slots: readonly number[], violation: Violation, witnesses: readonly number[] = []): void {
    const { survey, report } = this.second!;
    // In the files of rocprof v1 and v2, they all stand on one line.
    const places = new Map<string, Row>();
    for (const slot of [...slots, ...witnesses].slice(0, MAX_PLACES)) {
      const at = this.rowOf(slot);
      const place = describeLocation(this.table.locate(at.row));
      if (!places.has(place)) places.set(place, at);
    }
    report({
      ...violation,
      at: [...places.values()],
      counters: slots.map((slot) => this.names[slot]!.text),
      ...(slots.every((slot) => survey.dead.has(slot)) && { dead: true }),
    });
  }
}
