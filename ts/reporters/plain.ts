/** Controls, line separators, direction marks and other invisible characters, and what XML cannot hold. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029\ufffe\uffff]/gu;

/** A CI log obeys `::name::` after a line's indentation, and `##[name]` or `##vso[name]` anywhere. */
const LOG_COMMAND = /:(?=:)(?<=^[\s\p{M}]*:)|#(?=#(?:vso)?\[)/gu;

export function unicodeEscape(character: string): string {
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function visible(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    if (character === "\n") return "\\n";
    return character === "\t" ? "\\t" : unicodeEscape(character);
  });
}

/** Text from a profile as a terminal or a log may show it: what they would act on becomes a visible escape. */
export function plain(text: string): string {
  return visible(text).replace(LOG_COMMAND, unicodeEscape);
}
