import { describeLocation, type Location } from "../model/location.js";
import type { Finding } from "../model/report.js";

/** A finding, with the rule that reports it in a check. */
export interface RuleFinding extends Finding {
  rule: string;
}

/** A catalogue or an input file is too damaged to be read. */
export class CatalogueError extends Error {
  override readonly name = "CatalogueError";

  constructor(
    readonly reason: string,
    readonly location: Location,
  ) {
    super(`${describeLocation(location)}: ${reason}`);
  }
}

/** An expression cannot be parsed, or cannot be evaluated on the values given. */
export class ExpressionError extends Error {
  override readonly name = "ExpressionError";
}

/** An SPM dump cannot be decoded to its end. */
export class SpmError extends Error {
  override readonly name = "SpmError";

  constructor(readonly findings: readonly RuleFinding[]) {
    super(
      findings.map(({ locations, message }) => `${describeLocation(locations[0]!)}: ${message}`).join("\n"),
    );
  }
}
