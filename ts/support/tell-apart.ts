import { groupBy } from "./group-by.js";
import { shorten } from "./wording.js";

/** The width of the pieces before a gap. A narrower one says little, so names are numbered where none fits. */
const PIECE = { first: 32, usual: 12 };
/** How much is shown of the word in which two names part. */
const LEAD_IN = 8;

function withoutParameters(name: string): string {
  if (!name.endsWith(")")) return name;
  let depth = 0;
  for (let index = name.length - 1; index > 0; index--) {
    depth += Number(name[index] === ")") - Number(name[index] === "(");
    if (depth === 0) return name.slice(0, index);
  }
  return name;
}

/** Without the return type and the namespaces, which many kernels share. */
const unqualified = (name: string) => name.replace(/\bvoid |(?:\b\w+|\(anonymous namespace\))::/g, "");

/** The length of the start that all have in common. */
export function sharedLength(texts: readonly string[]): number {
  const [first = ""] = texts;
  let length = 0;
  while (length < first.length && texts.every((text) => text[length] === first[length])) length++;
  return length;
}

type Entry = { name: string; text: string };

/** Cuts each text at its end or, where that would leave two alike, skips to where they part. */
function cutApart(entries: readonly Entry[], room: number, longest: number): Entry[] {
  const opening = Math.min(Math.floor(room / 3), longest);
  return groupBy(entries, ({ text }) => text.slice(0, opening)).flatMap((alike) => {
    const cut = alike.map(({ name, text }) => ({ name, text: shorten(text, room) }));
    if (new Set(cut.map(({ text }) => text)).size === alike.length) return cut;
    if (room - opening < PIECE.usual)
      return alike.map(({ name, text }, index) => {
        const number = ` #${index + 1}`;
        return { name, text: shorten(text, room - number.length) + number };
      });
    const common = alike[0]!.text.slice(0, sharedLength(alike.map(({ text }) => text)));
    const from = Math.max(opening, common.length - /[A-Z]?[a-z\d]*$/.exec(common.slice(-LEAD_IN))![0].length);
    const head = common.slice(0, opening) + (from > opening ? "…" : "");
    const rests = alike.map(({ name, text }) => ({ name, text: text.slice(from) }));
    return cutApart(rests, room - head.length, PIECE.usual).map(({ name, text }) => ({
      name,
      text: head + text,
    }));
  });
}

/** Shortens names to `room` characters so that no two read the same: `gemm<Tuple<Se…128, 64, true>`. */
export function tellApart(names: readonly string[], room: number): (name: string) => string {
  let entries = [...new Set(names)].map((name) => ({ name, text: name }));
  for (const simplify of [withoutParameters, unqualified]) {
    const simpler = ({ text }: Entry) => (text.length > room ? simplify(text) : text);
    entries = groupBy(entries, simpler).flatMap((alike) =>
      alike.length === 1 ? { name: alike[0]!.name, text: simpler(alike[0]!) } : alike,
    );
  }
  const short = new Map(cutApart(entries, room, PIECE.first).map(({ name, text }) => [name, text]));
  return (name) => short.get(name) ?? shorten(name, room);
}
