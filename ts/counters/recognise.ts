export type CounterFileKind = "yaml" | "xml" | "text-input" | "jobs-input" | "xml-input";

/** The first kind whose patterns all match. */
const SIGNS: readonly [CounterFileKind, ...RegExp[]][] = [
  ["yaml", /(?:^|\{) *["']?rocprofiler-sdk["']? *:/m, /\bcounters\b/],
  ["yaml", /(?:^ |[{,]) *["']?architectures["']? *:/m, /\b(?:block|event|expression)["']? *:/],
  ["jobs-input", /(?:^|\{) *["']?jobs["']? *:/m, /\bpmc(?:_groups)?["']? *:/],
  ["xml", /^[ \t]*(?:#include "[^"\n]*\.xml"|<(?:gfx\w*|global|common_derived)[\s>])/m],
  ["xml-input", /^[ \t]*<metric\s/m],
  ["text-input", /^[ \t]*pmc[ \t]*:/m],
];

/** Tells catalogues and the profilers' input files from other text, by their first 64 KiB. */
export function recognise(text: string): CounterFileKind | undefined {
  const head = text
    .slice(0, 64 * 1024)
    .replace(/^\uFEFF/, "")
    .replace(/(?:^|[ \t])#(?!include ").*/gm, "");
  if (head.includes("\0")) return undefined;
  return SIGNS.find(([, ...signs]) => signs.every((sign) => sign.test(head)))?.[0];
}

export function isCatalogueKind(kind: CounterFileKind | undefined): kind is "yaml" | "xml" {
  return kind === "yaml" || kind === "xml";
}
