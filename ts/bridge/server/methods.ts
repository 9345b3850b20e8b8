import { checkMethods } from "./check-methods.js";
import { jobMethods } from "./job-methods.js";
import type { Method } from "./rpc.js";
import { tableMethods } from "./table-methods.js";
import { upstreamMethods } from "./upstream/methods.js";

export const METHODS: Record<string, Method> = {
  ...checkMethods,
  ...jobMethods,
  ...tableMethods,
  ...upstreamMethods,
};
