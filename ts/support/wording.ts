const MAX_QUOTED = 160;

/** Text from a profile, cut to a length that a message can carry. */
export function shorten(text: string, limit = MAX_QUOTED): string {
  return text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
}

export function quote(text: string): string {
  return `"${shorten(text)}"`;
}

export function showCell(cell: unknown): string {
  return typeof cell === "string" ? quote(cell) : String(cell ?? "none");
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

export function list(items: readonly string[], conjunction = "and"): string {
  return items.length < 2
    ? items.join("")
    : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** `a, b and 7 more`. One more than `most` is still named, as that is no longer. */
export function listFew(items: readonly string[], most: number, conjunction = "and"): string {
  const named = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return list(named, conjunction);
}

/** `35%`, `0.0082%` */
export function percent(share: number): string {
  return `${Number((100 * share).toPrecision(share > 0.99 ? 4 : 2))}%`;
}

const TIME_UNITS = [
  { size: 1e9, name: "s" },
  { size: 1e6, name: "ms" },
  { size: 1e3, name: "µs" },
];

export function showDuration(nanoseconds: number, digits = 3): string {
  const { size, name } = TIME_UNITS.find((unit) => Math.abs(nanoseconds) >= unit.size) ?? {
    size: 1,
    name: "ns",
  };
  return `${Number((nanoseconds / size).toPrecision(digits))} ${name}`;
}
