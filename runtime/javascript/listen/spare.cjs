// A spare process has loaded its framework and none of the project, and waits for a run.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { Channel } = require("../channel.cjs");
const session = require("./session.cjs");

const CLOCK_TICK_MS = 20;
const PACKAGE = /^.*\/node_modules\/(@[^/]+\/)?[^/]+\//;

/**
 * Loads a chain of packages, each as the one before it would. They differ between versions, and
 * one that is not found here is only loaded later.
 * @param {string} from a file @param {string[]} names
 * @returns {any} what the last one exports
 */
function preload(from, ...names) {
  try {
    const found = names.reduce((file, name) => createRequire(file).resolve(name), from);
    // Debian's Node also finds the system's packages, which this version does not use.
    return PACKAGE.test(found) ? require(found) : undefined;
  } catch {
    return undefined;
  }
}

/** Only the debugger knows the ES modules. @returns {string[]} the files that this process has loaded */
function loadedFiles() {
  const files = new Set(Object.keys(require.cache));
  const debug = new (require("node:inspector").Session)();
  debug.connect();
  debug.on("Debugger.scriptParsed", ({ params: { url } }) => {
    if (url.startsWith("file:")) files.add(fileURLToPath(url));
  });
  debug.post("Debugger.enable");
  debug.disconnect();
  const runtime = path.resolve(__dirname, "..");
  return [...files].filter((file) => !file.startsWith(runtime) && file !== session.HOOK);
}

/**
 * Blocks until a run takes this process. assay ends one that is no longer as a new one would be.
 * @param {string} [program] the framework's, unless that is Node itself
 */
function awaitRun(program) {
  // `node --test` has no debugger, and loads no package.
  const loaded = program ? loadedFiles() : [];
  const manifests = new Set(loaded.map((file) => `${PACKAGE.exec(file)?.[0]}package.json`));
  const files = [
    ...loaded,
    ...[...manifests].filter((file) => fs.existsSync(file)),
    process.execPath,
    ...(program ? [program] : []),
  ];
  // The clock of files can lag by a tick.
  const start = performance.timeOrigin - CLOCK_TICK_MS;
  /** @param {string} file */
  const isOlder = (file) => Number(fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs) < start;
  // A package that is linked in from the workspace is the project's code.
  const isOnlyFramework = loaded.every((file) => PACKAGE.test(file));
  require("./spare_worker.cjs").startSpareWorker();
  const channel = Channel.join(session.SOCKET);
  channel.ask({ type: "spare" });
  channel.ask({ type: "awake", isCurrent: isOnlyFramework && files.every(isOlder) });
  channel.close();
}

module.exports = { awaitRun, preload };
