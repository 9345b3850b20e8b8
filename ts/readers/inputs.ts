import { createWriteStream, type PathLike } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Input } from "./reader.js";

/** A path, `-` for standard input, or a file that stands in for something with another name. */
export type PathInput = PathLike | Input;

/** Standard input can be read only once, and a file is read twice: to recognise it, and for its records. */
async function spoolStandardInput(): Promise<Input> {
  const { makeScratchFolder } = await import("../support/scratch-folder.js");
  const { pipeline } = await import("node:stream/promises");
  const path = join(makeScratchFolder().path, "input");
  await pipeline(process.stdin, createWriteStream(path));
  return { path, name: "<stdin>" };
}

export async function resolveInputs(paths: PathInput | readonly PathInput[]): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const given of [paths].flat() as PathInput[]) {
    if (given === "-") {
      inputs.push(await spoolStandardInput());
    } else if (typeof given === "object" && "path" in given) {
      inputs.push(given);
    } else {
      const path = given instanceof URL ? fileURLToPath(given) : String(given);
      inputs.push({ path, name: path });
    }
  }
  return inputs;
}
