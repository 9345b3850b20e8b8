import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./project.mjs";

/** The licence of every package that esbuild drew code from. */
export function bundledLicenses(metafiles) {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile?.inputs ?? {}));
  const folders = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  return [...folders]
    .sort()
    .map((folder) => {
      const read = (file) => readFileSync(join(root, folder, file), "utf8").trim();
      const { name, version, license } = JSON.parse(read("package.json"));
      const files = readdirSync(join(root, folder)).filter((file) => /^licen[cs]e/i.test(file));
      return [`== ${name} ${version} (${license}) ==`, ...files.map(read), ""].join("\n\n");
    })
    .join("");
}
