/** @import { Plugin } from "vitest/config" */
/** @import { TestProject, Vitest } from "vitest/node" */
/** @import { ExtensionHostOptions } from "../index.js" */

import { readFileSync } from "node:fs";
import path from "node:path";
import { Borrower } from "./borrower.js";
import { hostFor } from "./options.js";
import { POOL, Worker } from "./worker.js";

const API_MODULE = "\0assay:vscode";

/**
 * The host loads the extension, so Vite does not know that the tests depend on it.
 * @param {Vitest} vitest @param {TestProject} project @param {string} extension
 */
function watchExtension(vitest, project, extension) {
  const manifest = path.join(extension, "package.json");
  const { main = "." } = JSON.parse(new TextDecoder().decode(readFileSync(manifest)));
  const output = path.dirname(path.resolve(extension, main)) + path.sep;
  vitest.vite.watcher.add([manifest, output]);
  (vitest.config.watchTriggerPatterns ??= []).push({
    pattern: /\.([cm]?js|json)$/,
    testsToRun(file) {
      const own = vitest.state
        .getFiles()
        .filter((each) => (each.projectName ?? "") === project.name);
      const isExtensions = file === manifest || file.startsWith(output);
      return isExtensions && !project.matchesTestGlob(file)
        ? own.map((each) => each.filepath)
        : undefined;
    },
  });
}

/** @param {ExtensionHostOptions} options @returns {Plugin} */
export function vscodeExtensionHost(options = {}) {
  const borrower = new Borrower();
  return {
    name: "assay:vscode-extension-host",
    enforce: "pre",

    config: () => ({
      test: {
        pool: { name: POOL, createPoolWorker: (setting) => new Worker(borrower, setting) },
        maxWorkers: 1,
        // Vitest runs projects side by side only if their numbers of workers agree.
        sequence: { groupOrder: 1 },
      },
    }),

    configureVitest({ vitest, project }) {
      const host = hostFor(options, project.config.root);
      borrower.host = host;
      if (host.debug) Object.assign(project.config, { testTimeout: 0, hookTimeout: 0 });
      if (vitest.config.watch)
        host.extensions.forEach((each) => watchExtension(vitest, project, each));
      vitest.config.reporters.push({
        // Here a download or a slow start meets none of Vitest's limits. A worker reports a failure.
        async onTestRunStart(specifications) {
          if (specifications.some((each) => each.project === project)) {
            await borrower.borrow().catch(() => {});
          }
        },
        onTestRunEnd: () => borrower.release(vitest.config.watch),
      });
      vitest.onClose(() => borrower.close());
    },

    resolveId: (id) => (id === "vscode" ? API_MODULE : undefined),

    async load(id) {
      if (id !== API_MODULE) return undefined;
      const names = borrower.apiNames.filter((name) => name !== "default");
      return `const api = globalThis[Symbol.for("assay.vscode")];
        export default api;
        export const { ${names.join(", ")} } = api;`;
    },
  };
}
