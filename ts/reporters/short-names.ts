import { groupBy } from "../support/group-by.js";
import { shorten } from "../support/wording.js";

/** Below this width, a piece of a name says nothing. */
const NARROWEST_PIECE = 12;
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

function commonStart(texts: readonly string[]): string {
  const [first = ""] = texts;
  let length = 0;
  while (length < first.length && texts.every((text) => text[length] === first[length])) length++;
  return first.slice(0, length);
}

type Entry = { name: string; text: string };

/** Cuts each text at its end or, where that would leave two alike, skips to where they part. */
function cutApart(entries: readonly Entry[], room: number): Entry[] {
  const opening = Math.floor(room / 3);
  return groupBy(entries, ({ text }) => text.slice(0, opening)).flatMap((alike) => {
    const cut = alike.map(({ name, text }) => ({ name, text: shorten(text, room) }));
    if (new Set(cut.map(({ text }) => text)).size === alike.length) return cut;
    if (room - opening < NARROWEST_PIECE)
      return alike.map(({ name, text }, index) => {
        const number = ` #${index + 1}`;
        return { name, text: shorten(text, room - number.length) + number };
      });
    const common = commonStart(alike.map(({ text }) => text));
    const from = Math.max(opening, common.length - /[a-z\d]*$/i.exec(common.slice(-LEAD_IN))![0].length);
    const head = common.slice(0, opening) + (from > opening ? "…" : "");
    const rests = alike.map(({ name, text }) => ({ name, text: text.slice(from) }));
    return cutApart(rests, room - head.length).map(({ name, text }) => ({ name, text: head + text }));
  });
}

/** Gives each of some kernel names a form of at most `room` characters that tells it from the others. */
export function shortNames(names: readonly string[], room: number): (name: string) => string {
  let entries = [...new Set(names)].map((name) => ({ name, text: name }));
  for (const simplify of [withoutParameters, unqualified]) {
    const simpler = ({ text }: Entry) => (text.length > room ? simplify(text) : text);
    entries = groupBy(entries, simpler).flatMap((alike) =>
      alike.length === 1 ? { name: alike[0]!.name, text: simpler(alike[0]!) } : alike,
    );
  }
  const short = new Map(cutApart(entries, room).map(({ name, text }) => [name, text]));
  return (name) => short.get(name) ?? shorten(name, room);
}
