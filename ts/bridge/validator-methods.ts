import * as z from "zod/mini";
import { validateCausal, validatePerfetto, validateRocpd, validateTimemory } from "../validators/index.js";
import { type Method, method } from "./rpc.js";

/** Each validator checks its own options, and names the one that is wrong. */
const params = { input: z.string(), options: z.any() };
const pooled = { ...params, input: z.union([z.string(), z.array(z.string())]) };

export const validatorMethods: Record<string, Method> = {
  perfetto: method(params, ({ input, options }) => validatePerfetto(input, options)),
  timemory: method(params, ({ input, options }) => validateTimemory(input, options)),
  causal: method(pooled, ({ input, options }) => validateCausal(input, options)),
  rocpd: method(params, ({ input, options }) => validateRocpd(input, options)),
};
