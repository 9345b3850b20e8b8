import { type Formula, PURE_FUNCTIONS } from "./formula.js";
import { fileFunctions } from "./functions.js";
import { type Language, type Level, parseIn } from "./parser.js";
import { searcher } from "./search.js";

export interface Vocabulary extends Pick<Language, "typeOf"> {
  /** What the paths in a formula are relative to. */
  folder: string;
}

/** Parses the whole language, with its patterns and files. */
export function parseFormula(source: string, { typeOf, folder }: Vocabulary, level: Level): Formula {
  const functions = { ...PURE_FUNCTIONS, ...fileFunctions(folder) };
  return parseIn(source, { typeOf, functions, searcher }, level);
}
