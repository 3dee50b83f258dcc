import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

// The tests fill the two folders themselves. They lie in build/, where they find Mocha above them.
const build = fileURLToPath(new URL("../../build", import.meta.url));
const place = path.join(build, "editor-workspace");
const workspace = {
  folders: [{ path: "first" }, { path: "second" }],
  settings: { "assay.path": path.join(build, "assay") },
};
fs.rmSync(place, { recursive: true, force: true });
for (const folder of workspace.folders) {
  fs.mkdirSync(path.join(place, folder.path), { recursive: true });
}
fs.writeFileSync(path.join(place, "test.code-workspace"), JSON.stringify(workspace));

export default {
  files: "out/test/*.test.js",
  workspaceFolder: path.join(place, "test.code-workspace"),
  env: { ASSAY_STATE_DIR: "", ASSAY_VSCODE_HOST: "server" },
  mocha: { timeout: 180_000 },
};
