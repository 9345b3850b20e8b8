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
import { type LawOfLife, LIFE, WAVE_CYCLES } from "./laws/life.js";
import { blockOf, type CounterName, fitOnePass, parseName } from "./names.js";
import { type LawOptions, lawsOf } from "./options.js";
import { FACTS, type Gpu, Setting } from "./setting.js";
import { WaveSizes } from "./wave-sizes.js";

/** The rules that share the scan, in the order in which they get a value. One that finds it wrong takes it from the rest. */
export type Stage = "counts" | "waves" | "wave-cycles" | "dead" | "laws";

type Checklists = Record<"waveCycles" | "life" | "laws", Checklist>;

const MAX_PLACES = 4;

export interface Death {
  /** The rule that reports it. */
  stage: Stage;
  reason: string;
  at: Row;
}

/** What a scan learns of a table. Its arrays go by slot. */
export class Survey {
  dispatches = 0;
  isFinite = true;
  /** Some law has counters of several passes. */
  spansPasses = false;
  readonly examined = { counts: 0, waves: 0, "wave-cycles": 0, dead: 0, laws: 0 };
  /** The stages that may have something to report. */
  readonly alarmed = new Set<Stage>();
  readonly zeros: Uint32Array;
  readonly nonZeros: Uint32Array;
  readonly fractions: Uint32Array;
  /** After the scan, the counters that are 0 throughout, though a law says that they cannot be. */
  readonly dead = new Map<number, Death>();
  readonly architectures = new Set<string | undefined>();

  constructor(
    readonly names: readonly CounterName[],
    readonly waveSizes: WaveSizes,
  ) {
    this.zeros = new Uint32Array(names.length);
    this.nonZeros = new Uint32Array(names.length);
    this.fractions = new Uint32Array(names.length);
  }

  get isAllZero(): boolean {
    return this.zeros.some(Boolean) && !this.nonZeros.some(Boolean);
  }
}

/** A second scan, which words the violations of one stage, knowing what the first learnt. */
export interface Hearing {
  stage: Stage;
  survey: Survey;
  report(violation: Violation): void;
  /** Is told the likely cause of a broken law. */
  hint?(hint: string): void;
}

/** v1 merges its passes without a trace, but a user seldom splits what one pass can count. */
function passesOfFile({ file }: Table, names: readonly CounterName[]): SharePass {
  const { mixesPasses, borrowsTimes } = traitsOf(file);
  const isOnePass = !mixesPasses || (!borrowsTimes && fitOnePass(names));
  return () => isOnePass;
}

/** One pass over the values of a table, dispatch by dispatch. */
export class Scan {
  private readonly names: readonly CounterName[];
  private readonly survey: Survey;
  private readonly dispatch: DispatchValues;
  private readonly values: Float64Array;
  private readonly setting: Setting;
  private readonly binder: Binder;
  private readonly checks = new Map<string | undefined, Checklists>();
  private readonly isCount: readonly boolean[];
  private readonly isKnown: (boolean | undefined)[] = [];
  private readonly waveSlots: readonly number[];
  /** Ratios of the single XCCs, whose sum means nothing. */
  private readonly unsummable: readonly number[];
  private hasZero = false;
  private hearing: Hearing | undefined;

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
    const facts = this.values.subarray(names.length, -1).fill(Number.NaN);
    this.setting = new Setting(table.parent ?? table, profile, facts, hasOwnTimes, options.overheadNs);
    this.survey = new Survey(names, new WaveSizes(table.parent ?? table, this.setting.knowsGpus));
    this.binder = new Binder(names, this.values, acrossPasses ?? passesOfFile(table, names));
    this.isCount = names.map((name) => blockOf(name) !== undefined);
    this.waveSlots = slotsWhere(({ family, instance }) => family === "SQ_WAVES" && instance === "");
    this.unsummable = slotsWhere((name) => isByXcc && (!blockOf(name) || /_M(AX|IN)$/.test(name.family)));
  }

  run(hearing?: Hearing): Survey {
    const { survey, setting, table } = this;
    this.hearing = hearing;
    let { gpu } = setting;
    let checks: Checklists | undefined;
    this.dispatch.forEach((row) => {
      survey.dispatches++;
      const record = table.parent ? table.parentRow(row) : row;
      setting.select(record);
      this.judgeCounts();
      // An empty launch runs nothing, so nothing follows from it.
      if (setting.launch.items === 0) return;
      if (!checks || gpu !== setting.gpu) checks = this.checksOf(setting.gpu);
      gpu = setting.gpu;
      const { waveCycles, life, laws } = checks;
      this.judgeWaves(record);
      if (waveCycles.checks.length > 0) this.judgeLife("wave-cycles", waveCycles);
      if (hearing) for (const slot of hearing.survey.dead.keys()) this.withdraw(slot);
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
    const { hearing, survey, table } = this;
    const [name, value] = [this.names[slot]!, this.values[slot]!];
    survey.isFinite &&= Number.isFinite(value);
    this.isKnown[slot] ??= isWellKnown(name);
    const isFraction = value > 0 && value < WRAPPED;
    if (isFraction) survey.fractions[slot]!++;
    // counters/finite and legacy/non-negative have these.
    const isReported =
      Number.isFinite(value) && (isFraction || traitsOf(table.file).conventions !== "legacy");
    // A team's own counter may be a ratio, and then most of its values have fractions.
    const isRatio = () => !hearing || 2 * hearing.survey.fractions[slot]! >= hearing.survey.nonZeros[slot]!;
    if (isFraction && !this.isKnown[slot] && isRatio()) {
      survey.alarmed.add("counts");
      return;
    }
    if (isReported && this.isHeard("counts"))
      this.report([slot], faultOfCount(name, value, this.isKnown[slot], table.file));
    this.withdraw(slot);
  }

  private judgeWaves(record: number): void {
    const { launch, gpu } = this.setting;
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
      if (this.isHeard("waves"))
        this.report([slot], {
          message: `${waves} waves do not fit the grid: ${usual ? `${launch.describe([usual])}, the size that other dispatches show` : launch.describe(gpu.waveSizes)}`,
        });
      this.withdraw(slot);
    }
    if (isLaunchInDoubt) this.setting.forgetLaunch();
  }

  /** The first scan counts the votes, and only a second knows the result. */
  private usualWaveSize(record: number, size: 32 | 64): number | undefined {
    if (this.hearing) return this.hearing.survey.waveSizes.usualFor(record);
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
      if (this.isHeard(stage))
        this.report(leftSlots, { message: `is 0, though ${reason.join(" and ")}` }, witnesses);
      this.withdraw(leftSlots[0]!);
    }
  }

  private judgeLaws(checks: Checklist): void {
    const isBroken = checks.judge().length > 0;
    this.survey.examined.laws += checks.compared;
    if (isBroken && this.isHeard("laws")) this.reportLaws(checks);
  }

  private reportLaws(checks: Checklist): void {
    for (const cause of causesOf(checks.judgeEach(), checks.checks, this.names, this.values)) {
      const bindings = cause.breaches.map(({ check }) => check.binding);
      if (this.acrossPasses && !bindings.every(({ isAcrossPasses }) => isAcrossPasses)) continue;
      const isError = bindings.some(({ law }) => law.severity === "error");
      const violation: Violation = {
        message: describeCause(cause, this.names, this.values, this.setting.duration),
        severity: isError ? "error" : "warning",
        ...(cause.suspectsDuration && { undermines: ["counters", "durations"] }),
      };
      this.hearing!.hint?.(whyBroken(cause));
      this.report(cause.suspects, violation, [...cause.breaches[0]!.leftSlots, ...bindings[0]!.right.slots]);
    }
  }

  /** Notes that the stage has something to say, and tells whether this scan is to word it. */
  private isHeard(stage: Stage): boolean {
    this.survey.alarmed.add(stage);
    return this.hearing?.stage === stage;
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
    const { survey, report } = this.hearing!;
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
