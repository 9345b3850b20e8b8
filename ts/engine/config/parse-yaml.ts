import {
  Composer,
  type Document,
  isCollection,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  type Scalar,
  visit,
} from "yaml";
import { toInt } from "../../model/int.js";
import { messageOf, UsageError } from "../../support/errors.js";
import { shorten } from "../../support/wording.js";

const MAX_NESTING = 64;
const MAX_ALIASES = 1000;

export interface ParsedYaml {
  tree: Document;
  /** Integers are exact: a number while that is safe, a bigint beyond. */
  value: unknown;
  lineAt(offset: number): number;
}

/** The parser recurses, so nesting is refused while it is still a list of tokens. */
function* tokensOf(text: string, lines: LineCounter, refuse: (offset: number) => never) {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_NESTING) refuse(parser.offset);
  }
  yield* parser.end();
}

const ADVICE: Record<string, string> = {
  TAB_AS_INDENT: "YAML is indented with spaces, not tabs",
  BAD_DQ_ESCAPE: "a backslash is an escape between double quotes; put a pattern or a path in single quotes",
  MULTILINE_IMPLICIT_KEY: 'expected "key: value" with an ordinary space after the colon, or a # comment',
  BLOCK_AS_IMPLICIT_KEY: 'the line is indented wrongly, or text with ": " in it needs quotes',
};

const MISTAKEN_LINES: [RegExp, string][] = [
  [/^\s*```/, "this line is Markdown's fence; remove it and the one at the end"],
  [/^\s*\/\//, "a comment starts with #"],
  [/: >[= ]+\d/, "a value cannot start with >; write { above: N } or { min: N }"],
];

/** `[f(int, int)]` is a list of two, which nobody means. */
function isCutAtComma({ type, source = "" }: Scalar, ancestors: readonly unknown[]): boolean {
  const isUnclosed = type === "PLAIN" && /(?<!\\)\([^()]*$/.test(source);
  return isUnclosed && ancestors.some((node) => isCollection(node) && node.flow);
}

/** Reads YAML, and so JSON too. Throws `UsageError` with the line of the first mistake. */
export function parseYaml(text: string, name: string): ParsedYaml {
  const lines = new LineCounter();
  const lineAt = (offset: number) => lines.linePos(offset).line;
  function refuse(offset: number, problem: string): never {
    throw new UsageError(`${name}, line ${lineAt(offset)}: ${problem}`);
  }

  // The library's own search for repeated keys takes quadratic time.
  const composer = new Composer({ intAsBigInt: true, merge: true, uniqueKeys: false, logLevel: "error" });
  const tokens = tokensOf(text, lines, (offset) => refuse(offset, `nested more than ${MAX_NESTING} deep`));
  const trees = [...composer.compose(tokens, true, text.length)];
  const tree = trees[0]!;
  const mistake = tree.errors[0] ?? tree.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (mistake && text.startsWith("${", mistake.pos[0] - 1))
    refuse(mistake.pos[0], "inside [ ] or { }, text with a variable needs quotes");
  if (mistake) {
    const line = text.slice(text.lastIndexOf("\n", mistake.pos[0]) + 1).split("\n", 1)[0]!;
    const advice = MISTAKEN_LINES.find(([pattern]) => pattern.test(line))?.[1];
    refuse(mistake.pos[0], advice ?? ADVICE[mistake.code] ?? mistake.message);
  }
  const second = trees.slice(1).find(({ contents }) => !isScalar(contents) || contents.value !== null);
  if (second) refuse(second.range[0], "a second document starts here, and only one is allowed");

  const anchors = new Set<string>();
  let aliases = 0;
  visit(tree, {
    Seq(_, node) {
      if (node.anchor) anchors.add(node.anchor);
    },
    Map(_, map) {
      if (map.anchor) anchors.add(map.anchor);
      const keys = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key)) refuse(map.range![0], "a key must be plain text; put it in quotes");
        // `007` and `0x10` stay as they were typed.
        if (typeof key.value !== "symbol") key.value = key.source;
        if (keys.has(key.source!)) refuse(key.range![0], `the key "${key.source}" is given twice`);
        keys.add(key.source!);
      }
    },
    Scalar(_, scalar, ancestors) {
      if (isCutAtComma(scalar, ancestors)) {
        refuse(
          scalar.range![0],
          `inside [ ] or { }, text with a comma needs quotes: ${shorten(scalar.source!)}`,
        );
      }
      if (scalar.anchor) anchors.add(scalar.anchor);
      if (typeof scalar.value === "bigint") scalar.value = toInt(scalar.value);
    },
    Alias(_, { source, range }, ancestors) {
      if (!anchors.has(source)) refuse(range![0], `text that starts with * needs quotes: "*${source}"`);
      if (++aliases > MAX_ALIASES) refuse(range![0], `more than ${MAX_ALIASES} aliases`);
      if (ancestors.some((node) => "anchor" in node && node.anchor === source))
        refuse(range![0], `the alias *${source} contains itself`);
    },
  });
  try {
    return { tree, value: tree.toJS({ maxAliasCount: MAX_ALIASES }), lineAt };
  } catch (error) {
    throw new UsageError(`${name}: ${messageOf(error)}`);
  }
}
