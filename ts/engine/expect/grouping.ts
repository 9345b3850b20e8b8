import type { Frame } from "../../formula/fields/frame.js";
import { canonical, showValue, type Value } from "../../formula/value.js";
import type { Location } from "../../model/location.js";
import type { Row } from "../../model/table.js";
import type { Violation } from "../../rules/rule.js";
import { count } from "../../support/wording.js";
import type { Block } from "./compile.js";
import { splitByTrait, Trait } from "./same.js";
import type { Complaints, Tally } from "./tallies.js";

export interface Audience {
  /** What the selected records are called: `kernel_dispatch record`, `run`. */
  noun: string;
  /** The selector in words, if there is one. */
  filter: string;
  report(violation: Violation): void;
}

function about(label: string, message: string): string {
  return label ? `${label}: ${message}` : message;
}

/** The records that agree in a block's `per` columns. */
class Group implements Complaints {
  size = 0;
  readonly tallies: Tally[];
  readonly traits: Trait[];
  inner: Grouping | undefined;

  constructor(
    block: Block,
    readonly label: string,
    private readonly first: Location | undefined,
    private readonly audience: Audience,
  ) {
    this.traits = block.same.map((formula) => new Trait(formula));
    this.tallies = [...block.checks.map((check) => check(this)), ...this.traits];
  }

  ofRecord(message: string, at: Row | Location): void {
    this.audience.report({ message, at });
  }

  ofGroup(message: string): void {
    this.audience.report({ message: about(this.label, message), at: this.first ?? [] });
  }
}

/** Deals records into the groups of a block as they come, and judges the groups at the end. */
export class Grouping {
  private readonly groups = new Map<Value, Group>();

  constructor(
    private readonly block: Block,
    private readonly audience: Audience,
    private readonly label = "",
  ) {}

  get isEmpty(): boolean {
    return [...this.groups.values()].every(({ size }) => size === 0);
  }

  add(frame: Frame, row: number): void {
    const group = this.open(frame, row);
    group.size++;
    for (const tally of group.tallies) tally.add(frame, row);
    group.inner?.add(frame, row);
  }

  /** The group that a row belongs to. Once opened it is judged, even if it stays empty. */
  open(frame: Frame, row: number): Group {
    const { block, audience } = this;
    const key = this.keyOf(frame, row);
    let group = this.groups.get(key);
    if (!group) {
      const label = this.labelOf(block.per.map((formula) => frame.reader(formula)(row)));
      group = new Group(block, label, frame.locate(row), audience);
      const inner = block.groups?.get(key);
      if (inner) group.inner = new Grouping(inner, audience, label);
      this.groups.set(key, group);
    }
    return group;
  }

  /** `advice` is added to the complaint that there is no record at all. */
  finish(advice = "", at?: Location): void {
    if (this.isEmpty) {
      this.judgeEmpty(new Group(this.block, this.label, at, this.audience), advice);
      return;
    }
    for (const group of this.groups.values()) this.judge(group);
    for (const [key, inner] of this.block.groups ?? []) {
      if (!this.groups.has(key)) new Grouping(inner, this.audience, this.labelOf([key])).finish("", at);
    }
    const filled = [...this.groups.values()].filter(({ size }) => size > 0);
    this.block.same.forEach((_, index) => {
      const { usual, odd } = splitByTrait(filled, (group) => group.traits[index]!);
      for (const group of odd)
        group.ofGroup(group.traits[index]!.differenceFrom(usual[0]!.traits[index]!, usual[0]!.label));
    });
  }

  private judge(group: Group): void {
    const { count: expected, groups, allowsOthers } = this.block;
    if (group.size === 0) {
      if (group.inner) group.inner.finish();
      else if (!groups) this.judgeEmpty(group);
      return;
    }
    if (groups && !group.inner && !allowsOthers) group.ofGroup(`${this.found(group.size)}, expected none`);
    else if (expected && !expected.test(group.size))
      group.ofGroup(`${this.found(group.size)}, expected ${expected.text}`);
    for (const tally of group.tallies) tally.finish?.();
    group.inner?.finish();
  }

  private judgeEmpty(group: Group, advice = ""): void {
    const { count: expected, allowsNone, per } = this.block;
    const wanted = expected && per.length === 0 ? expected.text : "some";
    if (!allowsNone) group.ofGroup(`${this.found(0)}, expected ${wanted}${advice}`);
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

  private labelOf(values: readonly Value[]): string {
    const parts = this.block.per.map(({ text }, index) => `${text} ${showValue(values[index], text)}`);
    return [this.label, ...parts].filter(Boolean).join(", ");
  }
}
