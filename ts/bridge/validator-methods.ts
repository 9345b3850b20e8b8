import * as z from "zod/mini";
import { validateCausal, validatePerfetto, validateRocpd, validateTimemory } from "../validators/index.js";
import { type Method, method } from "./rpc.js";

/** Each validator checks its own options, and names the one that is wrong. */
const options = z.any();
const path = z.string();

export const validatorMethods: Record<string, Method> = {
  perfetto: method({ path, options }, ({ path, options }) => validatePerfetto(path, options)),
  timemory: method({ path, options }, ({ path, options }) => validateTimemory(path, options)),
  causal: method({ paths: z.array(path), options }, ({ paths, options }) => validateCausal(paths, options)),
  rocpd: method({ path, options }, ({ path, options }) => validateRocpd(path, options)),
};
