import { quote } from "../../support/wording.js";
import { CONSTANTS } from "../catalogue/constants.js";
import type { Definition } from "../catalogue/source.js";
import type { Dialect } from "../expression/syntax.js";
import type { Fault } from "./findings.js";

const MAX_EVENT = 2n ** 64n - 1n;

function fieldFault({
  name,
  block,
  event,
  expression,
}: Definition): Pick<Fault, "severity" | "message"> | undefined {
  const error = (message: string) => ({ severity: "error" as const, message });
  if (!/^[A-Za-z_]\w*$/.test(name))
    return error(`the name ${quote(name)} is not made of letters, digits and _`);
  if (expression) {
    return event ? { severity: "warning", message: "has an expression, so its event is ignored" } : undefined;
  }
  if (!block && !event) return error("has neither an expression nor a block and an event");
  if (!block) return error("has an event but no block");
  if (!event) return error("has a block but no event");
  if (/^\d{1,20}$/.test(event) && BigInt(event) <= MAX_EVENT) return undefined;
  return error(`the event ${quote(event)} is not a decimal number of at most 64 bits`);
}

/** What can be said of one architecture's definitions without reading an expression. */
export function* definitionFaults(definitions: readonly Definition[], dialect: Dialect): Iterable<Fault> {
  const byName = new Map<string, Definition>();
  const byEvent = new Map<string, Definition>();
  const outcome =
    dialect === "sdk" ? "the profiler uses the first" : "the profiler uses the first or will not load";
  for (const definition of definitions) {
    const { name: counter, block, event, expression, location, valueLocation } = definition;
    const fault = definition.isConstant ? undefined : fieldFault(definition);
    if (fault) yield { ...fault, check: "syntax", counter, locations: [valueLocation] };
    const first = byName.get(counter);
    if (first) {
      // Two definitions under one name share its line.
      const isOneEntry = first.location.file === location.file && first.location.line === location.line;
      const places = isOneEntry ? [first.valueLocation, valueLocation] : [first.location, location];
      const locations = first === definition ? [valueLocation] : places;
      yield {
        check: "duplicates",
        severity: "error",
        counter,
        message: `is defined twice; ${outcome}`,
        locations,
      };
      continue;
    }
    byName.set(counter, definition);
    if (CONSTANTS[dialect].includes(counter)) {
      const message = `is also a constant, which comes first; ${outcome}`;
      yield { check: "duplicates", severity: "error", counter, message, locations: [location] };
    }
    if (expression || fault || definition.isConstant) continue;
    const key = `${block} event ${BigInt(event)}`;
    const twin = byEvent.get(key);
    if (twin) {
      const message = `counts ${key}, as ${twin.name} does`;
      const locations = [valueLocation, twin.valueLocation];
      yield { check: "shared-events", severity: "warning", counter, message, locations };
    } else {
      byEvent.set(key, definition);
    }
  }
}
