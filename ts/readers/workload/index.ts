import { baseNameOf, type Reader } from "../reader.js";
import { DISPATCH_LIST, requestFiles, SYSINFO } from "./layout.js";

/** The files that rocprofiler-compute keeps beside its passes. The passes themselves are the legacy reader's. */
export const workloadReader: Reader = {
  claim: (candidate) =>
    candidate.baseName === SYSINFO && requestFiles(candidate).length > 0 ? "sysinfo" : undefined,
  async read(reading) {
    const name = baseNameOf(reading.input.path);
    if (name === SYSINFO) return (await import("./system-info.js")).readSystemInfo(reading);
    if (name === DISPATCH_LIST) return (await import("./dispatch-list.js")).readDispatchList(reading);
    return (await import("./requests.js")).readPassRequest(reading);
  },
};
