import * as z from "zod/mini";
import type { CatalogueFile, Definition } from "../../../counters/catalogue/file.js";
import type { Scope } from "../../../counters/catalogue/scope.js";
import { CatalogueError } from "../../../counters/errors.js";
import type { Location } from "../../../model/location.js";
import { ascending } from "../../../support/ascending.js";
import { defineRule, type Rule, type Violation } from "../../rule.js";
import { oncePerRun } from "../../shared/once-per-run.js";
import type { Assembled } from "./assemble.js";

const MAX_NAMED_ARCHITECTURES = 4;
/** Each suggestion compares a name with every counter. */
const MAX_ADVISED = 200;

const options = z.object({ catalogue: z.optional(z.union([z.string(), z.array(z.string())])) });

/** `counters lint` adds these two. With `isComplete`, the files are all there is of the catalogue. */
export type LintOptions = z.infer<typeof options> & {
  architecture?: string | undefined;
  isComplete?: boolean;
};

/** `architectures` are those on which it holds. */
export type LintViolation = Violation & { architectures?: string[] };

/** `advice` follows the message. It is worked out once, however many architectures share the fault. */
type Details = Pick<Violation, "at" | "severity"> & { advice?: () => string };

/** The fault lies at the counter's expression or event, unless `details` say otherwise. */
export type ReportFault = (counter: Definition, message: string, details?: Details) => void;

interface Lint extends Pick<Rule, "id" | "description" | "hint" | "severity"> {
  /** Looks at one architecture. */
  judge(scope: Scope, fault: ReportFault, whole: Assembled): void;
  judgeFiles?(whole: Assembled | CatalogueError): Violation[];
  /** Why what it found says nothing about these files, if so. */
  whyInconclusive?(whole: Assembled, options: LintOptions): string | undefined;
}

const assembled = oncePerRun(async ({ files }, { catalogue, architecture }: LintOptions) => {
  const read = files.filter(({ format, content }) => format === "catalogue" && content);
  const own = read.map(({ content }) => content as CatalogueFile);
  if (own.length === 0) return undefined;
  return (await import("./assemble.js")).assemble(own, catalogue, architecture).catch((error) => {
    if (error instanceof CatalogueError) return error;
    throw error;
  });
});

/** A fault that several architectures share is one violation. */
function violationsOf(whole: Assembled, judge: Lint["judge"]): LintViolation[] {
  const faults = new Map<string, Details & { name: string; message: string; on: Set<string> }>();
  for (const [architecture, scope] of whole.scopes) {
    const fault: ReportFault = ({ name, valueLocation }, message, details) => {
      const at = details?.at ?? [valueLocation];
      const key = JSON.stringify([name, message, at]);
      if (!faults.has(key)) faults.set(key, { ...details, name, message, at, on: new Set() });
      faults.get(key)!.on.add(architecture);
    };
    judge(scope, fault, whole);
  }
  return Array.from(faults.values(), ({ name, message, on, advice, ...details }, index) => {
    const architectures = [...on];
    const more = on.size - MAX_NAMED_ARCHITECTURES;
    const named =
      architectures.slice(0, MAX_NAMED_ARCHITECTURES).join(", ") + (more > 0 ? ` and ${more} more` : "");
    const text = `${name} (${named}): ${message}${(index < MAX_ADVISED && advice?.()) || ""}`;
    return { ...details, message: text, counters: [name], architectures };
  });
}

function placeOf({ at, architectures }: LintViolation): string {
  const { file, line = 0 } = (at as Location[])[0]!;
  return [file, String(line).padStart(9), (architectures?.[0] ?? "").padStart(32)].join("\0");
}

export const byPlace = (a: Violation, b: Violation) => ascending(placeOf(a), placeOf(b));

export function lintRule({ judge, judgeFiles, whyInconclusive, ...texts }: Lint): Rule<LintOptions> {
  return defineRule({
    ...texts,
    options,
    formats: ["catalogue"],
    dependsOn: ["structure/readable"],
    undermines: ["counters"],
    async check(context) {
      const whole = await assembled(context.profile, context.options);
      if (!whole) return;
      let violations = judgeFiles?.(whole) ?? [];
      if (!(whole instanceof CatalogueError)) {
        violations = violations.concat(violationsOf(whole, judge));
        const reason = violations.length > 0 && whyInconclusive?.(whole, context.options);
        if (reason) return context.skip(reason);
        for (const { all } of whole.scopes.values()) context.examine(all.length);
      }
      for (const violation of violations.sort(byPlace)) context.report(violation);
    },
  });
}
