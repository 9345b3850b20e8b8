import { type Candidate, type Reader, withoutExtension } from "../reader.js";
import { describeOtherVendor, otherVendorIn } from "./vendors.js";

const PYTORCH_NAME = /\.pt\.trace\.json$/i;
const JSON_OPENING = /^\W{0,3}\s*[[{]/;
const KINETO_KEY =
  /"(deviceProperties|baseTimeNanoseconds|distributedInfo|hip_runtime_version|roctracer_version|rocprofiler-sdk_version)"\s*:/;
const KINETO_EVENT =
  /"cat"\s*:\s*"(cpu_op|user_annotation|python_function|cuda_runtime|gpu_mem(cpy|set))"|"cat"\s*:\s*"kernel"[^}]*"correlation"|"External id"\s*:/;

/** Its first event is empty, so that a comma can stand before each of the others. */
const V1_OPENING = /^\W{0,3}\s*\{\s*"traceEvents"\s*:\s*\[\s*\{\s*\}/;
const V1_SECTION = /"name"\s*:\s*"(CPU H(IP|SA) API|COPY|Markers and Ranges)"|"BeginNs"\s*:/;
const V1_FRAGMENT = /^(\xef\xbb\xbf)?\s*,\s*\{\s*"args"\s*:\s*\{\s*"name"/;

/** The start of a file that may be JSON, or else nothing. */
function openingOf({ baseName, named, head }: Candidate): string {
  return named || /\.json$/i.test(baseName) ? head().toString("latin1") : "";
}

function isKineto(text: string): boolean {
  if (!JSON_OPENING.test(text)) return false;
  return KINETO_EVENT.test(text) || (KINETO_KEY.test(text) && /"(schemaVersion|traceEvents)"\s*:/.test(text));
}

/** The names of events say nothing of the GPU. */
const beforeEvents = (text: string) => text.split('"traceEvents"', 1)[0]!;

export const pytorchReader: Reader = {
  claim(candidate) {
    const { baseName } = candidate;
    const text = openingOf(candidate);
    if (!(PYTORCH_NAME.test(baseName) || isKineto(text)) || otherVendorIn(beforeEvents(text)))
      return undefined;
    return withoutExtension(baseName.replace(PYTORCH_NAME, ".json"));
  },
  whyNotRead(candidate) {
    const text = openingOf(candidate);
    const vendor = isKineto(text) && otherVendorIn(beforeEvents(text));
    if (vendor) return describeOtherVendor(vendor);
    if (
      /\.xplane\.pb$/i.test(candidate.baseName) ||
      /"highres-ticks"|"name"\s*:\s*"\/(host|device):/.test(text)
    )
      return "a trace of JAX or TensorFlow";
    const isTrace = JSON_OPENING.test(text) && /"traceEvents"\s*:\s*\[/.test(text);
    return isTrace ? "a Chrome trace of neither PyTorch nor rocprof v1" : undefined;
  },
  read: async (reading) => (await import("./pytorch.js")).readPytorch(reading),
};

export const legacyJsonReader: Reader = {
  claim(candidate) {
    const text = openingOf(candidate);
    const isOwn = (V1_OPENING.test(text) || V1_FRAGMENT.test(text)) && V1_SECTION.test(text);
    return isOwn ? withoutExtension(candidate.baseName) : undefined;
  },
  claimByName({ baseName, head }) {
    // A user's own JSON may have the name of the run, but then it has keys of its own.
    const isOther = /^\W{0,3}[\s[]*(\{\s*"(?!traceEvents")[^"]*"\s*:|\[|\{\s*\})/.test(
      head().toString("latin1"),
    );
    return /\.json$/i.test(baseName) && !isOther ? withoutExtension(baseName) : undefined;
  },
  read: async (reading) => (await import("./rocprof-v1.js")).readV1Trace(reading),
};
