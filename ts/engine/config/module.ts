import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { createJiti } from "jiti";
import * as zod from "zod";
import * as zodMini from "zod/v4/mini";
import { builtFile } from "../../assets.js";
import { messageOf, UsageError } from "../../support/errors.js";
import { framesOf } from "../stack.js";

/**
 * Imports a user's TypeScript or JavaScript file, with no build step and without writing anything.
 * It can import this package and zod even where only the wheel is installed. Throws `UsageError`.
 */
export async function importUserModule(path: string): Promise<Record<string, unknown>> {
  const file = resolve(path);
  if (!existsSync(file)) throw new UsageError(`${path} does not exist`);
  const jiti = createJiti(file, {
    fsCache: false,
    // A process that lives long, such as a watcher, must see the file as it is now.
    moduleCache: false,
    interopDefault: false,
    alias: { "rocprof-check/harness": builtFile("harness.js"), "rocprof-check": builtFile("index.js") },
    virtualModules: { zod, "zod/mini": zodMini },
  });
  try {
    return await jiti.import<Record<string, unknown>>(file);
  } catch (error) {
    const message = messageOf(error);
    // A syntax error has its place in the message, any other error in the stack.
    const line =
      message.split(`${file}:`)[1]?.match(/^\d+/)?.[0] ??
      framesOf(error).find((at) => at.file === file)?.line;
    const problem = message.split("\nRequire stack")[0]!.replace(/\s+/g, " ").trim();
    throw new UsageError(`${path}${line ? `, line ${line}` : ""}: it does not load: ${problem}`);
  }
}
