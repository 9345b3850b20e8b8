import { RE2JS } from "re2js";
import { messageOf } from "../support/errors.js";
import { Misuse } from "./value.js";

const MAX_REMEMBERED = 10_000;

/** Searches text for a user's pattern, in linear time and once for each different text. */
export function searcher(pattern: string): (text: string) => boolean {
  let expression: RE2JS;
  try {
    expression = RE2JS.compile(pattern);
  } catch (error) {
    const advice = /^[*?]/.test(pattern)
      ? "; it is a regular expression, in which .* stands for any text"
      : "";
    throw new Misuse(messageOf(error).replace("error parsing regexp", "bad pattern") + advice);
  }
  const known = new Map<string, boolean>();
  return (text) => {
    let found = known.get(text);
    if (found === undefined) {
      if (known.size === MAX_REMEMBERED) known.clear();
      found = expression.test(text);
      known.set(text, found);
    }
    return found;
  };
}
