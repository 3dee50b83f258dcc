// The extensionTestsPath. VS Code lives as long as `run` is pending, which keeps a host warm.
"use strict";
/** @import { Channel } from "../channel.cjs" */

const path = require("node:path");
const { isWithin } = require("../sources.cjs");
const { runSuite } = require("../suites.cjs");
const { closeGate, heldActivations, openGate } = require("./gate.cjs");
const { apiOf, extensions, isSmoke, woken } = require("./link.cjs");
const { watchForRemarks } = require("./remarks.cjs");

/** @typedef {{ socket: string, leave: () => Promise<boolean> }} Guest */

/**
 * Drops the project's modules that no extension holds, so that the next run reads them again.
 * @param {string} folder
 */
function forgetTests(folder) {
  const held = new Set(extensions.map(({ entry }) => require.cache[entry]));
  for (const each of held) each?.children.forEach((child) => held.add(child));
  for (const [file, loaded] of Object.entries(require.cache)) {
    const isProjects = isWithin(file, folder) && !file.includes("/node_modules/");
    if (isProjects && !isWithin(file, path.dirname(__dirname)) && !held.has(loaded)) {
      delete require.cache[file];
    }
  }
}

/**
 * Lets a test framework outside assay run its worker here.
 * @param {Channel} channel @param {string} file
 * @returns {Promise<Guest | undefined>}
 */
async function admit(channel, file) {
  try {
    const socket = path.join(process.env.ASSAY_SESSION_FOLDER ?? "", "guest");
    forgetTests(extensions[0].folder);
    const guest = await require(file).enter({ socket, vscode: apiOf(extensions[0]) });
    channel.send({ type: "lending", socket });
    return guest;
  } catch (error) {
    channel.send({ type: "lending", problem: String(error) });
    return undefined;
  }
}

/** The channel carries the harness's messages in place of its own. @param {any} channel */
async function smoke(channel) {
  const { createHostHarness } = require("../../smoke/extension_host.cjs");
  const obey = createHostHarness((event) => channel.send(event), extensions[0].folder);
  for (let order; (order = await channel.nextOrder()).type !== "quit";) void obey(order);
}

async function run() {
  // A desktop editor has no preload that closes it.
  if (isSmoke && !(extensions[0].entry in require.cache)) closeGate();
  const { channel, loadedEarly, problem } = await woken();
  if (!isSmoke) openGate();
  const vscode = apiOf(extensions[0]);
  const missing = extensions.find(({ id }) => !vscode.extensions.getExtension(id));
  channel.send({
    type: "awake",
    version: vscode.version,
    loadedEarly,
    problem: missing
      ? `VS Code ${vscode.version} did not load ${missing.id}: check its manifest, engines.vscode above all`
      : problem,
  });
  if (isSmoke) return smoke(channel);
  watchForRemarks();
  await heldActivations();
  /** @type {Guest | undefined} */
  let guest;
  for (let order; (order = await channel.nextOrder()).type !== "quit";) {
    if (order.type === "run") {
      forgetTests(order.suite.project.folder);
      await runSuite(channel, order);
    } else if (order.type === "lend") {
      guest = await admit(channel, order.guest);
    } else if (order.type === "return") {
      channel.send({ type: "returned", sound: (await guest?.leave()) ?? false });
    }
  }
}

module.exports = { run };
