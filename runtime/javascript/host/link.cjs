// The Extension Host's one connection to assay. The gate or the bridge opens it, whichever is first.
"use strict";

const { createRequire } = require("node:module");
const path = require("node:path");
const { Channel } = require("../channel.cjs");
const { openDebugger } = require("../debugger.cjs");
const { isEsModule } = require("../packages.cjs");

/** @type {{ id: string, folder: string, entry: string, missingEntry: string }[]} The extensions under test. */
const extensions = JSON.parse(process.env.ASSAY_EXTENSIONS ?? "[]");
const isSmoke = process.env.ASSAY_SMOKE === "1";

/** @typedef {{ channel: Channel, loadedEarly: boolean, problem?: string }} Link */

/** @type {Promise<Link> | undefined} */
let waking;

/** @returns {Promise<Link>} */
async function connect() {
  const channel = await Channel.open();
  channel.send({ type: "hello" });
  const order = await channel.nextOrder();
  if (order.type !== "wake") return new Promise(() => channel.close());
  if (process.env.ASSAY_COVERAGE) require("../coverage/profiler.cjs").startProfiler();
  // Nothing tells whether an ES module has been loaded.
  const loadedEarly = extensions.some(
    ({ entry }) => entry in require.cache || (entry && isEsModule(entry)),
  );
  try {
    if (order.debug) openDebugger(channel, order.debug);
    return { channel, loadedEarly };
  } catch (error) {
    return { channel, loadedEarly, problem: Object(error).message };
  }
}

/** Resolves when assay has a use for this host. A spare one waits here. */
function woken() {
  return (waking ??= connect());
}

/**
 * Each extension has an API object of its own, and a stub reaches only that one.
 * @param {{ folder: string }} extension @returns {typeof import("vscode")}
 */
const apiOf = ({ folder }) => createRequire(path.join(folder, "package.json"))("vscode");

module.exports = { apiOf, extensions, isSmoke, woken };
