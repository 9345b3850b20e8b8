import type { Row } from "../../model/table.js";
import type { Violation } from "../rule.js";

/** A record that is at odds with another. The report names the first, and points at both. */
export function conflict(message: string, record: Row, other: Row): Violation {
  return { message, at: [record, other] };
}
