import { dirname } from "node:path";
import type { Candidate } from "./reader.js";

/** The file in which `rocpd package` lists its databases. */
export function isPackageIndex({ name, baseName, head }: Candidate): boolean {
  if (baseName === "index.yaml" && dirname(name).endsWith(".rpdb")) return true;
  if (!/\.ya?ml$/i.test(baseName)) return false;
  return /rocprofiler-sdk["']?:[\s{]*["']?rocpd["']?:|rocpd_package_version/.test(head().toString("latin1"));
}
