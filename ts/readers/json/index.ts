import { prefixBefore, type Reader, withoutExtension } from "../reader.js";
import { ROOT_KEY, readResults } from "./read.js";

const SUFFIX = "results.json";

function looksLikeResults(head: Buffer): boolean {
  const text = head.toString("latin1");
  return (
    /^\W{0,3}\s*\{/.test(text) &&
    /"(rocprofiler-sdk-tool|buffer_records|init_time|cpu_cores_count)"\s*:/.test(text)
  );
}

const resultsReader: Reader = {
  format: "json",
  claim({ baseName, named, head }) {
    const prefix = prefixBefore(baseName, SUFFIX);
    if (prefix === undefined && !named) return undefined;
    const isCutEarly =
      `{"${ROOT_KEY}":`.startsWith(head().toString("latin1", 0, 64)) && /\.json$/i.test(baseName);
    return isCutEarly || looksLikeResults(head()) ? (prefix ?? withoutExtension(baseName)) : undefined;
  },
  claimByName: (baseName) => prefixBefore(baseName, SUFFIX),
  read: readResults,
};

export const jsonReaders: Reader[] = [resultsReader];
