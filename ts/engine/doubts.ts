import { aspectsHeldBy, worstVerdicts } from "../model/aspects.js";
import type { Aspect, AspectVerdict, Severity } from "../model/report.js";
import type { Row } from "../model/table.js";
import type { Rule, Violation } from "../rules/rule.js";

/** A violation with what the engine made of it. */
export interface HeardViolation {
  rule: string;
  violation: Violation;
  /** As the config leaves it. One that the config accepts is a warning. */
  severity: Severity;
  isAccepted: boolean;
  /** The records that it points at. */
  rows: readonly Row[];
  undermines: readonly Aspect[];
}

export function underminedBy(violation: Violation, rows: readonly Row[], rule: Rule): readonly Aspect[] {
  if (violation.undermines) return violation.undermines;
  if (violation.counters) return ["counters"];
  // A faulty call says nothing about kernel counts, nor a faulty counter value about times.
  const held = rows.flatMap(({ table }) => aspectsHeldBy(table));
  return rule.undermines?.filter((aspect) => held.length === 0 || held.includes(aspect)) ?? [];
}

/** Gathers what the violations of one rule undermine. The first violation of each kind gives the reason. */
export class Doubts {
  private readonly found = new Map<string, AspectVerdict>();

  add({ rule, violation, rows, severity, undermines }: HeardViolation): void {
    const { dead, message } = violation;
    const verdict = dead || severity === "error" ? "wrong" : "doubtful";
    for (const aspect of undermines) {
      const named = aspect === "counters" ? (violation.counters ?? countersOf(rows)) : [];
      for (const counter of named.length > 0 ? named : [undefined]) {
        const key = `${aspect} ${verdict} ${dead} ${counter}`;
        if (this.found.has(key)) continue;
        this.found.set(key, {
          aspect,
          verdict,
          reason: `${rule}: ${message}`,
          ...(counter !== undefined && { counters: [counter] }),
          ...(dead && { dead }),
        });
      }
    }
  }

  verdicts(): AspectVerdict[] {
    const all = [...this.found.values()];
    // A verdict on all counters also covers those that no violation names, so it is kept apart.
    return [true, false].flatMap((isNamed) =>
      worstVerdicts(all.filter(({ counters }) => !counters !== isNamed)),
    );
  }
}

function countersOf(rows: readonly Row[]): string[] {
  return rows.flatMap(({ table, row }) => table.cell("counter", row) ?? []);
}
