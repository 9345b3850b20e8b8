import type { Location } from "../../model/location.js";
import type { Severity } from "../../model/report.js";
import type { RuleFinding } from "../errors.js";

export type LintCheck = "syntax" | "references" | "cycles" | "duplicates" | "shared-events" | "evaluation";

export interface LintFinding extends RuleFinding {
  /** The counter at fault, if it is one counter. */
  counter?: string;
  /** Where it holds; empty for a fault of the file as a whole. */
  architectures: string[];
}

export interface Fault {
  check: LintCheck;
  severity: Severity;
  counter: string;
  message: string;
  locations: Location[];
  /** Follows the message. Worked out once, however many architectures share the fault. */
  advice?: () => string;
}

const MAX_NAMED_ARCHITECTURES = 4;
/** Each suggestion compares a name with every counter. */
const MAX_ADVISED = 200;

/** Makes one finding of a fault that several architectures share. */
export class FaultLog {
  private readonly faults = new Map<string, { fault: Fault; architectures: Set<string> }>();

  add(architecture: string, fault: Fault): void {
    const key = JSON.stringify([fault.counter, fault.message, fault.locations]);
    if (!this.faults.has(key)) this.faults.set(key, { fault, architectures: new Set() });
    this.faults.get(key)!.architectures.add(architecture);
  }

  findings(): LintFinding[] {
    return Array.from(this.faults.values(), ({ fault, architectures: found }, index) => {
      const { check, severity, counter, message, locations, advice } = fault;
      const architectures = [...found];
      const more = architectures.length - MAX_NAMED_ARCHITECTURES;
      const named =
        architectures.slice(0, MAX_NAMED_ARCHITECTURES).join(", ") + (more > 0 ? ` and ${more} more` : "");
      return {
        rule: `catalogue/${check}`,
        severity,
        message: `${counter} (${named}): ${message}${(index < MAX_ADVISED && advice?.()) || ""}`,
        locations,
        counter,
        architectures,
      };
    });
  }
}
