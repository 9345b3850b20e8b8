import type { Gate } from "../engine/config/gate.js";
import type { JobOptions } from "../engine/job.js";
import type { CheckOptions } from "../engine/options.js";
import { UsageError } from "../support/errors.js";
import type { Selection } from "./summary.js";

/** `config`, `skip`, `catalogue` and `runsAre` are those of the check that comes first. */
export interface SummaryOptions
  extends Selection,
    Pick<CheckOptions, "config" | "skip" | "catalogue" | "runsAre"> {
  /** @internal */
  hooks?: Pick<JobOptions, "onProgress" | "read"> & {
    /** Hears which files will be read, before any is. */
    onFound?: (files: readonly string[]) => Promise<void>;
  };
}

export interface CompareOptions extends SummaryOptions, Gate {
  /** Writes the summary of the later side in place of the earlier, if that is a stored summary or a missing `.json`. */
  update?: boolean | undefined;
}

export const SUMMARY_KEYS = ["range", "where", "config", "skip", "catalogue", "runsAre"];
export const GATE_KEYS = ["threshold", "minShare", "kernels", "counters", "failOn", "by", "allowOtherGpu"];

function given(options: object, keys: readonly string[]): Record<string, unknown> | undefined {
  const entries = Object.entries(options).filter(([key, value]) => keys.includes(key) && value != null);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function jobOptionsOf({ config, skip, catalogue, runsAre, hooks }: SummaryOptions): JobOptions {
  return { config, skip, catalogue, runsAre, onProgress: hooks?.onProgress, read: hooks?.read } as JobOptions;
}

export function selectionOf(options: SummaryOptions): Selection | undefined {
  const selection = given(options, ["range", "where"]);
  for (const [name, value] of Object.entries(selection ?? {}))
    if (typeof value !== "string" || !value.trim())
      throw new UsageError(`the option ${name} must be text that is not empty`);
  return selection;
}

/** Those of the config and the configs that it extends, and then the call's own. */
export async function gatesOf(options: CompareOptions): Promise<(Gate | undefined)[]> {
  const own = given(options, GATE_KEYS);
  if (!own && options.config == null) return [];
  const [{ readLayers }, { UserDocument }, { gateSchema }] = await Promise.all([
    import("../engine/config/layers.js"),
    import("../engine/config/document.js"),
    import("../engine/config/gate.js"),
  ]);
  return [
    ...readLayers(options.config).map(({ config }) => config.compare),
    new UserDocument("", own ?? {}).parse(gateSchema),
  ];
}
