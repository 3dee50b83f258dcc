// Builds the extension and its tests into out/. With `--package FILE`, also makes a .vsix that
// holds the binary from build/.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";

const here = path.dirname(fileURLToPath(import.meta.url));
const root = path.join(here, "../..");

/** The licences of the npm packages that are bundled. @param {string[]} inputs */
function licencesOf(inputs) {
  const folders = inputs.flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  return [...new Set(folders)].sort().map((folder) => {
    const file = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name)) ?? "LICENSE";
    return `\n## ${path.basename(folder)}\n\n${fs.readFileSync(path.join(folder, file), "utf8")}`;
  });
}

const { values } = parseArgs({ options: { package: { type: "string" } } });
const vsix = values.package && path.resolve(values.package);
process.chdir(here);
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: ["src/extension.ts", "src/test/*.test.ts"],
  outdir: "out",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  sourcemap: true,
  metafile: true,
});
for (const name of ["viewer.js", "viewer.css"]) {
  fs.copyFileSync(path.join(root, "runtime/spec", name), path.join("out", name));
}

if (vsix) {
  fs.mkdirSync("bin", { recursive: true });
  execFileSync("strip", ["-o", "bin/assay", path.join(root, "build/static/assay")]);
  fs.copyFileSync(path.join(root, "LICENSE"), "LICENSE");
  const bundled = licencesOf(Object.keys(metafile.outputs["out/extension.js"].inputs));
  fs.writeFileSync("NOTICES.md", fs.readFileSync(path.join(root, "NOTICES.md")) + bundled.join(""));
  const { createVSIX } = await import("@vscode/vsce");
  await createVSIX({
    packagePath: vsix,
    target: `${process.platform}-${process.arch}`,
    dependencies: false,
    allowMissingRepository: true,
  });
}
