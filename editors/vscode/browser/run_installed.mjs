// node run_installed.mjs VSIX FOLDER: installs a package that is already made, runs all of the
// folder's tests from the Testing view, and prints their totals.
import path from "node:path";
import { openEditor } from "./editor.mjs";

const [vsix, folder] = process.argv.slice(2).map((given) => path.resolve(given));
const editor = await openEditor(folder, { vsix });
try {
  await editor.showTests();
  console.log(await editor.runAll());
} finally {
  await editor.close();
}
