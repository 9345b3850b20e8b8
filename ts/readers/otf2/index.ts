import { prefixBefore, type Reader, withoutExtension } from "../reader.js";

/** An anchor file has this after two bytes on its layout. */
export function isAnchor(head: Buffer): boolean {
  return head.toString("latin1", 2, 7) === "OTF2\0";
}

export const otf2Readers: Reader[] = [
  {
    format: "otf2",
    claim: ({ baseName, named, head }) =>
      prefixBefore(baseName, "results.otf2") ??
      (named && isAnchor(head()) ? withoutExtension(baseName) : undefined),
    read: async (reading) => (await import("./read-otf2.js")).readOtf2(reading),
  },
];
