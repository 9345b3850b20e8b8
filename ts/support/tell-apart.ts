import { groupBy } from "./group-by.js";
import { shorten } from "./wording.js";

/** How much is shown before and after the character at which names part. */
const CONTEXT = 14;

/** The length of the start that all have in common. */
export function sharedLength(texts: readonly string[]): number {
  const [first = ""] = texts;
  let length = 0;
  while (length < first.length && texts.every((text) => text[length] === first[length])) length++;
  return length;
}

/**
 * Shortens names so that no two read the same. The instances of a long template share their start,
 * so each is followed by the parts in which it differs: `void gemm<Tile<floa…128, 64, true>…`.
 */
export function tellApart(names: readonly string[], limit: number): (name: string) => string {
  const labels = new Map<string, string>();
  const pending = groupBy([...new Set(names)], (name) => shorten(name, limit)).map((alike) => ({
    alike,
    label: shorten(alike[0]!, alike.length > 1 ? Math.max(limit / 2, limit - 2 * CONTEXT) : limit),
    shownUpTo: 0,
  }));
  for (const { alike, label, shownUpTo } of pending) {
    if (alike.length === 1) {
      labels.set(alike[0]!, label);
      continue;
    }
    const parting = sharedLength(alike);
    const [from, to] = [Math.max(shownUpTo, parting - CONTEXT), parting + CONTEXT];
    // Without a gap, the part goes on from the one before.
    const start = from === shownUpTo ? label.replace(/…$/, "") : label;
    const partOf = (name: string) => name.slice(from, to) + (name.length > to ? "…" : "");
    for (const same of groupBy(alike, partOf))
      pending.push({ alike: same, label: start + partOf(same[0]!), shownUpTo: to });
  }
  return (name) => labels.get(name)!;
}
