import { prefixBefore, type Reader, withoutExtension } from "../reader.js";
import { isAnchor } from "./anchor.js";

export const otf2Reader: Reader = {
  claim: ({ baseName, named, head }) =>
    prefixBefore(baseName, "results.otf2") ??
    ((named || /\.otf2$/i.test(baseName)) && isAnchor(head()) ? withoutExtension(baseName) : undefined),
  read: async (reading) => (await import("./read-otf2.js")).readOtf2(reading),
};
