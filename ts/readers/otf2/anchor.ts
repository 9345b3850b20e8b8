import { readdirSync, statSync } from "node:fs";

/** An anchor file has this after two bytes on its layout. */
export function isAnchor(head: Buffer): boolean {
  return head.toString("latin1", 2, 7) === "OTF2\0";
}

/** The files that go with the anchor `<stem>.otf2`, each as what follows the stem. */
export function partsAfter(stem: string): string[] {
  const names = statSync(stem, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(stem) : [];
  return [".def", ...names.filter((name) => /^\d+\.(evt|def)$/.test(name)).map((name) => `/${name}`)];
}
