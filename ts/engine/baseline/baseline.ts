import { passNumberOf } from "../../formula/fields/derived.js";
import type { Profile } from "../../model/profile.js";
import { deadCounters } from "../../rules/counters/values/verdicts.js";
import type { Expectation } from "../expect/language.js";
import { conditionsOf, isLoose, ofEachRun, ofExtra, ofWholeJob, rangeOf } from "./propose.js";
import { Occurrences, Survey } from "./survey.js";
import { COUNTERS, TOPICS, type Topic } from "./topics.js";

/** A topic is surveyed twice: as declared, and more coarsely in case that gives too many groups to list. */
class Surveys {
  readonly fine: Survey;
  readonly coarse: Survey;
  runs = 0;

  constructor(readonly topic: Topic) {
    this.fine = new Survey(topic);
    this.coarse = new Survey({ ...topic, per: topic.per.slice(1) });
  }

  add(profile: Profile, job: number): void {
    for (const survey of [this.fine, this.coarse]) survey.add(profile, this.runs, job);
    this.runs++;
  }

  /** Undefined if there were no records, or only those of dead counters. */
  best(dead: readonly string[]): Survey | undefined {
    return [this.fine, this.coarse]
      .filter((survey) => survey.ignore(dead))
      .find(({ isUsable, root }) => isUsable && root.inRuns.among(this.runs).max > 0);
  }
}

/** Learns from good jobs, one run at a time, what a later one should hold. */
export class Baseline {
  private readonly surveys = TOPICS.map((topic) => new Surveys(topic));
  /** Each pass collects other counters. */
  private readonly countersByPass = new Map<number, Surveys>();
  private readonly runs = new Occurrences();
  private readonly deadCounters = new Set<string>();
  private isAllPasses = true;
  private jobs = 0;

  /** The counters that did not count in some run. Their zeros are no good state, so they are left out. */
  get dead(): string[] {
    return [...this.deadCounters].sort();
  }

  startJob(): void {
    this.jobs++;
  }

  add(profile: Profile): void {
    this.runs.add(this.jobs);
    for (const name of deadCounters(profile)) this.deadCounters.add(name);
    for (const surveys of this.surveys) surveys.add(profile, this.jobs);
    const pass = passNumberOf(profile);
    if (pass === undefined) {
      this.isAllPasses = false;
      return;
    }
    if (!this.countersByPass.has(pass)) this.countersByPass.set(pass, new Surveys(COUNTERS));
    this.countersByPass.get(pass)!.add(profile, this.jobs);
  }

  /** `tolerance` is a fraction. */
  expectations(tolerance: number): Record<string, Expectation> {
    const runs = this.runs.among(this.jobs);
    const hasManyRuns = runs.max > 1;
    const expect: Record<string, Expectation> = {};
    for (const surveys of this.surveys) {
      const { name, measured, unless, isExtra } = surveys.topic;
      const survey = surveys.best(this.dead);
      if (!survey || (unless && unless in expect)) continue;
      if (isExtra) {
        const extra = ofExtra(survey, surveys.runs);
        if (extra) expect[name] = extra;
        continue;
      }
      const byPass = measured && hasManyRuns ? this.byPass(tolerance) : undefined;
      Object.assign(expect, byPass ?? { [name]: ofEachRun(survey, surveys.runs, tolerance) });
      const counted = measured ? surveys.coarse : survey;
      if (hasManyRuns && counted.isUsable && (byPass || isLoose(counted, surveys.runs))) {
        expect[`${name}-in-all-runs`] = ofWholeJob(counted, this.jobs);
      }
    }
    const hasAny = Object.keys(expect).length > 0;
    return hasManyRuns && hasAny ? { runs: { select: "run", count: rangeOf(runs) }, ...expect } : expect;
  }

  private byPass(tolerance: number): Record<string, Expectation> | undefined {
    if (this.countersByPass.size < 2 || !this.isAllPasses) return undefined;
    const expect: Record<string, Expectation> = {};
    for (const [pass, surveys] of this.countersByPass) {
      const survey = surveys.best(this.dead);
      if (!survey) continue;
      const { select, where: _, ...assertions } = ofEachRun(survey, surveys.runs, tolerance);
      expect[`counters-of-pass-${pass}`] = {
        select,
        where: { pass, ...conditionsOf(survey) },
        optional: true,
        ...assertions,
      };
    }
    return expect;
  }
}
