import { list } from "../../support/wording.js";
import type { HostFacts } from "../host.js";
import type { Condition, Declaration } from "./schema.js";

function holds(wanted: NonNullable<Condition[keyof HostFacts]>, fact: string | number | boolean): boolean {
  if (Array.isArray(wanted)) return wanted.includes(fact as string);
  if (typeof wanted !== "object") return wanted === fact;
  return (wanted.atLeast ?? -Infinity) <= Number(fact) && Number(fact) <= (wanted.atMost ?? Infinity);
}

/** Why a declaration's tests are left out on this host, if they are. */
export function reasonToLeaveOut(
  { disabled, skipIf, gpu }: Declaration,
  host: HostFacts,
  isFound: (program: string) => boolean,
): string | undefined {
  if (disabled) return "it is disabled";
  for (const { missing, ...wanted } of skipIf) {
    if (missing && isFound(missing)) continue;
    const facts = (Object.keys(wanted) as (keyof HostFacts)[]).filter((fact) => wanted[fact] !== undefined);
    if (!facts.every((fact) => holds(wanted[fact]!, host[fact]))) continue;
    const reasons = facts.map((fact) => `${fact} is ${host[fact]}`);
    if (missing) reasons.push(`${missing} was not found`);
    if (reasons.length > 0) return list(reasons);
  }
  return gpu && !host.gpu ? "there is no GPU" : undefined;
}
