import { prefixBefore, type Reader, withoutExtension } from "../reader.js";
import { isAnchor, partsAfter } from "./anchor.js";

export const otf2Reader: Reader = {
  claim: ({ baseName, named, head }) =>
    prefixBefore(baseName, "results.otf2") ??
    ((named || /\.otf2$/i.test(baseName)) && isAnchor(head()) ? withoutExtension(baseName) : undefined),
  partsOf(path) {
    const stem = path.replace(/\.otf2$/i, "");
    return partsAfter(stem).map((part) => stem + part);
  },
  read: async (reading) => (await import("./read-otf2.js")).readOtf2(reading),
};
