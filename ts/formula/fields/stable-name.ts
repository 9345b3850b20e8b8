/**
 * What changes from one execution to the next, in the order in which it is replaced.
 * Stored baselines hold names as these patterns leave them, so the patterns must stay as they are.
 */
const CHANGING: readonly RegExp[] = [
  // The value of a key such as run_id, sessionId or time.
  /(?<=(?:(?<![a-z])(?:[ptu]?id|uuid|guid|run|session|job|time|timestamp|date|ts)|[a-z]I[dD]|(?<![a-z])(?:Run|Session|Job|Time|Date|[PT]?ID))"?(?:=|: ?)"?)[\w+-]+(?:[.:][\w+-]+)*/g,
  // A UUID, a date, and a time of day.
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi,
  /\d{4}[-/]\d\d[-/]\d\d[T_]?/g,
  /\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?/g,
  // An address, a hash, a measured figure, and a number as long as a process id or a count of seconds.
  /0x[\da-f]+|(?<![\da-z])(?=[a-f]{0,63}\d)[\da-f]{7,}(?![\da-z])/gi,
  /\d{1,20}\.\d+|\d{5,}/g,
  /(?<=(?<![a-z])(?:run|session|job|pid)[ _#-]{0,2})\d+/gi,
];

/** A marker's text with `*` for the ids and times in it: `run_id=7f3a/step=2` becomes `run_id=*` and `/step=2`. */
export function stableName(text: string): string {
  const masked = CHANGING.reduce((rest, pattern) => rest.replace(pattern, "*"), text);
  return masked.replace(/\*[* :._-]*\*/g, "*");
}
