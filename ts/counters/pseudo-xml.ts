import { MAX_NESTING } from "../support/limits.js";
import { quote } from "../support/wording.js";
import { CatalogueError } from "./errors.js";

export interface Element {
  tag: string;
  line: number;
  attributes: Map<string, { value: string; line: number }>;
  children: Element[];
}

interface Word {
  text: string;
  line: number;
  quoted: boolean;
}

/** Words end at white space, a comment or a closing quote. Quotes and escapes are dropped. */
function* wordsOf(text: string, file: string): Iterable<Word> {
  let word: Omit<Word, "quoted"> | undefined;
  let quoted = false;
  let line = 1;
  for (let at = 0; at <= text.length; at++) {
    const character = text[at] ?? "\n";
    const ends = quoted ? character === '"' : " \t\n#".includes(character);
    if (ends) {
      if (word?.text) yield { ...word, quoted };
      word = undefined;
      if (character === "#") at = (text.indexOf("\n", at) + 1 || text.length + 1) - 2;
      quoted = false;
    } else {
      word ??= { text: "", line };
      if (character === '"') quoted = true;
      else if (character !== "\\") word.text += character;
      else if (text[at + 1] === '"' || text[at + 1] === "\\") word.text += text[++at];
    }
    if (character === "\n") line++;
  }
  if (quoted) throw new CatalogueError("a quote is never closed", { file, line: word!.line });
}

/** Reads the profilers' look-alike of XML: several roots, unquoted values and `#` comments. */
export function parsePseudoXml(text: string, file: string): Element[] {
  const roots: Element[] = [];
  const open: Element[] = [];
  let inTag = false;
  for (const word of wordsOf(text, file)) {
    const { line } = word;
    const fail = (reason: string) => new CatalogueError(reason, { file, line });
    for (let rest = word.text; rest; ) {
      const element = open.at(-1);
      if (inTag && rest[0] === ">") {
        inTag = false;
        rest = rest.slice(1);
      } else if (inTag) {
        const equals = rest.indexOf("=");
        if (equals < 1) throw fail(`expected key=value or ">" in <${element!.tag}> but found ${quote(rest)}`);
        if (/>(<\/\w+>)?$/.test(rest) && !word.quoted) throw fail(`${quote(rest)} needs a space before ">"`);
        element!.attributes.set(rest.slice(0, equals), { value: rest.slice(equals + 1), line });
        rest = "";
      } else {
        const [all, slash, tag, end] = /^<(\/?)([^<>]+)(>?)/.exec(rest) ?? [];
        if (!all || !tag) throw fail(`expected a tag but found ${quote(rest)}`);
        rest = rest.slice(all.length);
        if (slash) {
          // The profilers compare only as much of the open tag as the closing one has.
          if (!end || !element?.tag.startsWith(tag)) {
            throw fail(
              `${quote(all)} does not close ${element ? `<${element.tag}> of line ${element.line}` : "anything"}`,
            );
          }
          open.pop();
        } else {
          const child: Element = { tag, line, attributes: new Map(), children: [] };
          (element?.children ?? roots).push(child);
          if (open.push(child) > MAX_NESTING) throw fail(`refused: nested over ${MAX_NESTING} deep`);
          inTag = !end;
        }
      }
    }
  }
  const unclosed = open.at(-1);
  if (unclosed) throw new CatalogueError(`<${unclosed.tag}> is never closed`, { file, line: unclosed.line });
  return roots;
}
