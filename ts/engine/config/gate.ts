import * as z from "zod/mini";

export type GatedResource = "scratch" | "registers";

/** What counts as a regression of a kernel. Amounts are in percent. */
export interface KernelGate {
  /** The least change of time that counts. */
  threshold?: number | undefined;
  /** By counter, how far its mean may rise or, if negative, fall. */
  counters?: Readonly<Record<string, number>> | undefined;
  /** Resources of which a kernel must not use more. */
  failOn?: GatedResource | readonly GatedResource[] | undefined;
}

/** What counts as a regression, as under `compare` in a config. */
export interface Gate extends KernelGate {
  /** The least share of the time of all kernels, in percent, that a change must add. */
  minShare?: number | undefined;
  /** By name, in which `*` is any text. A number is a threshold. The last that fits decides each setting. */
  kernels?: Readonly<Record<string, KernelGate | number | "ignore">> | undefined;
  /** Whether more calls make a kernel slower. By default they do, unless the whole run is longer. */
  by?: "total" | "call" | undefined;
  allowOtherGpu?: boolean | undefined;
}

const percent = z.number().check(z.nonnegative());
const resource = z.enum(["scratch", "registers"]);

const kernelGate = z.strictObject({
  threshold: z.optional(percent),
  counters: z.optional(z.record(z.string(), z.number())),
  failOn: z.optional(z.union([resource, z.array(resource)])),
});

export const gateSchema = z.extend(kernelGate, {
  minShare: z.optional(percent),
  kernels: z.optional(z.record(z.string(), z.union([percent, z.literal("ignore"), kernelGate]))),
  by: z.optional(z.enum(["total", "call"])),
  allowOtherGpu: z.optional(z.boolean()),
});
