import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** A command of one of the project's npm packages. */
export function tool(name) {
  return join(root, "node_modules", ".bin", name);
}
