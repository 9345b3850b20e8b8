// How large a change chance alone can bring. docs/compare.md gives the measurements behind these figures.
import { sum, sumOf } from "../../support/statistics.js";
import type { Cost } from "./shapes.js";

/** The time of a launch differs between executions by this many nanoseconds, but by no less and no more than these shares. */
const DRIFT = { nanoseconds: 2000, least: 0.01, most: 0.15 };
/** One launch can stall for this many times its length, up to this many nanoseconds. */
const STALL = { lengths: 7, nanoseconds: 5e6 };
/** What collecting counters can do to a launch. */
const COUNTING = { share: 0.25, nanoseconds: 10_000 };
/** The part of their drift that different kernels have in common. */
const COMMON_DRIFT = 1 / 3;
const DEVIATIONS = 3;
/** Student's t for the same confidence, by degrees of freedom from 1. */
const STUDENT = [235.8, 19.21, 9.22, 6.62, 5.51, 4.9, 4.53, 4.28, 4.09, 3.96];
/** Repeats that agree more closely than this do so by luck. */
const LEAST_DEVIATION = 0.0025;

/** The launches of one shape, weighted so that the sides can be compared. */
export interface Weighed {
  before: Cost | undefined;
  after: Cost | undefined;
}

/** The repeats of one side: how many, and their relative standard deviation. */
export type Repeats = readonly [executions: number, deviation: number];

const rootOfSquares = (values: readonly number[]) => Math.sqrt(sumOf(values, (value) => value ** 2));

/** The quicker side, as chance rather adds time than takes it away. */
function referenceOf({ before, after }: Weighed): Cost {
  return before && after ? (before.time < after.time ? before : after) : (before ?? after)!;
}

function driftOf(shape: Weighed): number {
  const { time, calls } = referenceOf(shape);
  return Math.min(DRIFT.most * time, Math.max(DRIFT.least * time, DRIFT.nanoseconds * calls));
}

/** Among several shapes, a stall explains no more than the change of the one that it hit. */
function stallOf(shape: Weighed, isAlone: boolean): number {
  const { before, after } = shape;
  if (before?.isClipped !== false && after?.isClipped !== false) return 0;
  const { time, calls } = referenceOf(shape);
  const change = isAlone ? Infinity : Math.abs((after?.time ?? 0) - (before?.time ?? 0));
  return Math.min((STALL.lengths * time) / calls, STALL.nanoseconds, change);
}

/** In nanoseconds, between one execution and another, for the shapes of each of some kernels. */
export function assumedNoise(kernels: readonly (readonly Weighed[])[]): number {
  const shapes = kernels.flat();
  const drifts = kernels.map((own) => sumOf(own, driftOf));
  const time = sumOf(shapes, (shape) => referenceOf(shape).time);
  const drift = Math.max(rootOfSquares(drifts), COMMON_DRIFT * sum(drifts), DRIFT.least * time);
  const error = rootOfSquares(shapes.flatMap(({ before, after }) => [before?.error ?? 0, after?.error ?? 0]));
  const stall = shapes.reduce((most, shape) => Math.max(most, stallOf(shape, shapes.length === 1)), 0);
  return Math.hypot(drift, DEVIATIONS * error) + stall;
}

/** In nanoseconds, if only one side collected counters. No number of repeats evens it out. */
export function countingBias(shapes: readonly Weighed[]): number {
  return sumOf(
    shapes.map(referenceOf),
    ({ time, calls }) => COUNTING.share * time + COUNTING.nanoseconds * calls,
  );
}

/**
 * The assumed noise, as a fraction, stands as far as the repeats allow. It is at least three of their standard
 * errors, and at most the bound that Student's t gives for so few of them.
 */
export function noiseGiven(assumed: number, sides: readonly [Repeats, Repeats]): number {
  const freedom = sumOf(sides, ([executions]) => executions - 1);
  if (freedom === 0) return assumed;
  const variance = sumOf(sides, ([executions, deviation]) => (executions - 1) * deviation ** 2) / freedom;
  const ofMeans = Math.sqrt(sumOf(sides, ([executions]) => 1 / executions));
  const error = Math.max(Math.sqrt(variance), LEAST_DEVIATION) * ofMeans;
  const student = STUDENT[freedom - 1] ?? DEVIATIONS + 9.6 / freedom;
  return Math.max(DEVIATIONS * error, Math.min(student * error, (assumed * ofMeans) / Math.SQRT2));
}
