import { describeLocation, type Location } from "../model/location.js";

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
