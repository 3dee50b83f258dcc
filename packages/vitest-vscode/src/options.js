/** @import { Host } from "../../../runtime/javascript/protocol.js" */
/** @import { ExtensionHostOptions } from "../index.js" */

import path from "node:path";

const DEBUG_PORT = 9229;

/** @param {ExtensionHostOptions} options @param {string} root @returns {Host} */
export function hostFor(options, root) {
  const { extensionDevelopmentPath = root, vscodeExecutablePath, cachePath } = options;
  const debug = options.debug === true ? {} : options.debug;
  return {
    folder: root,
    extensions: [extensionDevelopmentPath].flat().map((each) => path.resolve(root, each)),
    arguments: options.launchArgs,
    executable: vscodeExecutablePath?.includes("/")
      ? path.resolve(root, vscodeExecutablePath)
      : vscodeExecutablePath,
    cache: cachePath && path.resolve(root, cachePath),
    version: options.version,
    isReused: options.reuseHost,
    startupMs: options.startupTimeoutMs,
    debug: debug ? { port: debug.port ?? DEBUG_PORT, wait: debug.break ?? false } : undefined,
    // `assay run` passes on its own flags and settings.
    ...JSON.parse(process.env.ASSAY_HOST_CHOICES ?? "{}"),
  };
}
