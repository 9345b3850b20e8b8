import { prefixBefore, type Reader, withoutExtension } from "../reader.js";
import { ROOT_KEY, readResults } from "./read.js";

const SUFFIX = "results.json";

/** Not `init_time` or `cpu_cores_count`, which a benchmark's own results may have. */
const OWN_KEY = /"(rocprofiler-sdk-tool|buffer_records|fini_time|logical_node_id)"\s*:/;

function looksLikeResults(head: Buffer): boolean {
  const text = head.toString("latin1");
  return /^\W{0,3}\s*\{/.test(text) && OWN_KEY.test(text);
}

/** Many programs write a `results.json`. It has keys, and none of rocprofv3's. */
function isOtherJson(head: Buffer): boolean {
  const text = head.toString("latin1");
  return /^\W{0,3}[\s[]*\{\s*"[^"]*"\s*:/.test(text) && !OWN_KEY.test(text);
}

export const resultsReader: Reader = {
  claim({ baseName, named, head }) {
    const prefix = prefixBefore(baseName, SUFFIX);
    if (prefix === undefined && !named) return undefined;
    const isCutEarly =
      `{"${ROOT_KEY}":`.startsWith(head().toString("latin1", 0, 64)) && /\.json$/i.test(baseName);
    // Whatever stands before the root key, such as a comment, the reader will point at it.
    if (prefix !== undefined && head().includes(`"${ROOT_KEY}":`)) return prefix;
    return isCutEarly || looksLikeResults(head()) ? (prefix ?? withoutExtension(baseName)) : undefined;
  },
  claimByName({ baseName, head }) {
    const prefix = prefixBefore(baseName, SUFFIX);
    return prefix === undefined || isOtherJson(head()) ? undefined : prefix;
  },
  read: readResults,
};

const SDK_ROOT_KEY = /^\W{0,3}\s*\{\s*"rocprofiler-sdk-json-tool"/;

/** The SDK's test tool writes under any name that its user gives. */
export const sdkToolReader: Reader = {
  claim({ baseName, named, head }) {
    const isOwn =
      (named || /\.json$/i.test(baseName)) && SDK_ROOT_KEY.test(head().toString("latin1", 0, 256));
    return isOwn ? withoutExtension(baseName) : undefined;
  },
  read: async (reading) => (await import("./sdk-tool.js")).readSdkTool(reading),
};
