import { list } from "../../model/wording.js";
import type { HostFacts } from "../host.js";
import type { Condition, Declaration } from "./schema.js";

function holds(wanted: NonNullable<Condition[keyof Condition]>, fact: string | number | boolean): boolean {
  if (Array.isArray(wanted)) return wanted.includes(fact as string);
  if (typeof wanted !== "object") return wanted === fact;
  return (wanted.atLeast ?? -Infinity) <= Number(fact) && Number(fact) <= (wanted.atMost ?? Infinity);
}

/** Why a declaration's tests are left out on this host, if they are. */
export function reasonToLeaveOut(
  { disabled, skipIf, gpu }: Declaration,
  host: HostFacts,
): string | undefined {
  if (disabled) return "it is disabled";
  for (const condition of skipIf) {
    const facts = (Object.keys(condition) as (keyof Condition)[]).filter(
      (fact) => condition[fact] !== undefined,
    );
    if (facts.length > 0 && facts.every((fact) => holds(condition[fact]!, host[fact]))) {
      return list(facts.map((fact) => `${fact} is ${host[fact]}`));
    }
  }
  return gpu && !host.gpu ? "there is no GPU" : undefined;
}
