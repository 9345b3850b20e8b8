import type { Location } from "../../model/location.js";
import type { Definition } from "./file.js";

export type CounterKind = "basic" | "derived" | "constant";

export function kindOf({ expression, isConstant }: Definition): CounterKind {
  return isConstant ? "constant" : expression ? "derived" : "basic";
}

/** One counter on one architecture. Text that its definition lacks is empty. */
export interface Counter {
  /** Its place in this catalogue. The profiler's own ids depend on the machine. */
  readonly id: number;
  readonly architecture: string;
  readonly name: string;
  readonly kind: CounterKind;
  readonly block: string;
  /** In decimal, as it can have 64 bits. */
  readonly event: string;
  readonly expression: string;
  readonly description: string;
  /** A constant is in no file. */
  readonly location?: Location;
}
