import type { Frame } from "../../formula/fields/frame.js";
import { canonical, showValue, type Value } from "../../formula/value.js";
import type { Location } from "../../model/location.js";
import type { Row } from "../../model/table.js";
import type { Violation } from "../../rules/rule.js";
import { count } from "../../support/wording.js";
import type { Block } from "./compile.js";
import { Likeness } from "./same.js";
import type { Complaints, Tally } from "./tallies.js";

export interface Audience {
  /** What the selected records are called: `kernel_dispatch record`, `run`. */
  noun: string;
  /** The selector in words, if there is one. */
  filter: string;
  report(violation: Violation): void;
}

/**
 * Deals records into the groups of a block as they come, and judges the groups at the end.
 * A group is only a number, as there may be one for each of a million names.
 */
export class Grouping implements Complaints {
  private readonly numbers = new Map<Value, number>();
  /** For each `per` column, its value in each group. */
  private readonly values: Value[][];
  private readonly sizes: number[] = [];
  private readonly firstPlaces: Location[] = [];
  private readonly inner = new Map<number, Grouping>();
  private readonly likenesses: Likeness[];
  private readonly tallies: Tally[];
  isEmpty = true;

  constructor(
    private readonly block: Block,
    private readonly audience: Audience,
    private readonly label = "",
  ) {
    this.values = block.per.map(() => []);
    this.likenesses = block.same.map((formula) => new Likeness(formula));
    this.tallies = [...block.checks.map((check) => check(this)), ...this.likenesses];
  }

  add(frame: Frame, row: number): void {
    const group = this.open(frame, row);
    this.sizes[group]!++;
    this.isEmpty = false;
    for (const tally of this.tallies) tally.add(group, frame, row);
    this.inner.get(group)?.add(frame, row);
  }

  /** The group that a row belongs to. Once opened it is judged, even if it stays empty. */
  open(frame: Frame, row: number): number {
    const key = this.keyOf(frame, row);
    let group = this.numbers.get(key);
    if (group === undefined) {
      group = this.sizes.push(0) - 1;
      this.numbers.set(key, group);
      for (const [index, formula] of this.block.per.entries())
        this.values[index]!.push(frame.reader(formula)(row));
      this.firstPlaces.push(frame.locate(row));
      const inner = this.block.groups?.get(key);
      if (inner) this.inner.set(group, new Grouping(inner, this.audience, this.labelOfGroup(group)));
    }
    return group;
  }

  /** `advice` is added to the complaint that there is no record at all. */
  finish(advice = "", at?: Location): void {
    if (this.isEmpty) {
      if (!this.block.allowsNone) this.complain(this.label, this.foundNone() + advice, at);
      return;
    }
    for (let group = 0; group < this.sizes.length; group++) this.judge(group);
    for (const [key, inner] of this.block.groups ?? []) {
      if (!this.numbers.has(key)) new Grouping(inner, this.audience, this.labelOf([key])).finish("", at);
    }
    for (const likeness of this.likenesses) {
      const { usual, odd } = likeness.split([...this.sizes.keys()].filter((group) => this.sizes[group]! > 0));
      const usualLabel = this.labelOfGroup(usual);
      for (const group of odd) this.ofGroup(group, likeness.difference(group, usual, usualLabel));
    }
  }

  ofRecord(message: string, at: Row | Location): void {
    this.audience.report({ message, at });
  }

  ofGroup(group: number, message: string): void {
    this.complain(this.labelOfGroup(group), message, this.firstPlaces[group]);
  }

  private complain(label: string, message: string, at: Location | undefined): void {
    this.audience.report({ message: label ? `${label}: ${message}` : message, at: at ?? [] });
  }

  private judge(group: number): void {
    const { count: expected, groups, allowsOthers, allowsNone } = this.block;
    const [size, inner] = [this.sizes[group]!, this.inner.get(group)];
    if (size > 0) {
      if (groups && !inner && !allowsOthers) this.ofGroup(group, `${this.found(size)}, expected none`);
      else if (expected && !expected.test(size))
        this.ofGroup(group, `${this.found(size)}, expected ${expected.text}`);
      for (const tally of this.tallies) tally.finish?.(group);
    } else if (!groups && !allowsNone) {
      this.ofGroup(group, this.foundNone());
    }
    inner?.finish();
  }

  private foundNone(): string {
    const { count: expected, per } = this.block;
    return `${this.found(0)}, expected ${expected && per.length === 0 ? expected.text : "some"}`;
  }

  private found(size: number): string {
    const { noun, filter } = this.audience;
    return `found ${size === 0 ? `no ${noun}s` : count(size, noun)}${filter && ` where ${filter}`}`;
  }

  private keyOf(frame: Frame, row: number): Value {
    const { per } = this.block;
    if (per.length < 2) return per[0] && canonical(frame.reader(per[0])(row));
    return per.map((formula) => canonical(frame.reader(formula)(row))).join("\0");
  }

  private labelOfGroup(group: number): string {
    return this.labelOf(this.values.map((ofColumn) => ofColumn[group]));
  }

  private labelOf(values: readonly Value[]): string {
    const parts = this.block.per.map(({ text }, index) => `${text} ${showValue(values[index], text)}`);
    return [this.label, ...parts].filter(Boolean).join(", ");
  }
}
