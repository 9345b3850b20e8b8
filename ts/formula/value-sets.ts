import type { Value } from "./value.js";

/** Stands for the missing value, as `undefined` is an empty set. */
const MISSING = Symbol();

/** A set of values for each numbered group. Where groups are many, most have one value, and need no `Set`. */
export class ValueSets {
  private readonly sets: (Set<Value> | Value | typeof MISSING)[] = [];

  /** False if the group had it already. */
  add(group: number, value: Value): boolean {
    const held = this.sets[group];
    if (held instanceof Set) return held.size < held.add(value).size;
    if (held === (value ?? MISSING)) return false;
    this.sets[group] = held === undefined ? (value ?? MISSING) : new Set([...this.of(group), value]);
    return true;
  }

  of(group: number): ReadonlySet<Value> {
    const held = this.sets[group];
    if (held instanceof Set) return held;
    return new Set(held === undefined ? [] : [held === MISSING ? undefined : held]);
  }
}
