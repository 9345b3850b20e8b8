import { readFileSync } from "node:fs";

/** A page's code blocks in one language. The page is named from the root of the project. */
export function examplesOf(page: string, language: string): string[] {
  const text = readFileSync(new URL(`../../${page}`, import.meta.url), "utf8");
  const blocks = [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)].filter((match) => match[1] === language);
  if (blocks.length === 0) throw new Error(`${page} has no example in ${language}`);
  return blocks.map((match) => match[2]!);
}
