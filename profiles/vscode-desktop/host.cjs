// The real editor, as the shared part of the VS Code profiles needs it.
"use strict";
/** @import { Stage } from "../../runtime/smoke/profile.js" */
/** @import { Api, Host } from "../vscode/types.js" */

const { subscribe } = require("node:diagnostics_channel");
const { createRequire } = require("node:module");
const path = require("node:path");

/** Under this key, runtime/javascript/host/gate.cjs exports the extension that it holds back. */
const HELD = Symbol.for("assay.held");
const MAX_OFF_CLOCK_MS = 10_000;
const QUIET_MS = 300;
const SERVER_START_MS = 5000;
const MAX_QUIET_ROUNDS = 25;

/** @param {Stage} stage @param {Api} vscode @param {Host["offClock"]} offClock @returns {ReturnType<Host["load"]>} */
async function load(stage, vscode, offClock) {
  const extension = vscode.extensions.getExtension(stage.id);
  const exported = await offClock(Promise.resolve(extension?.activate()));
  const held = exported?.[HELD];
  if (!held) {
    stage.warn(
      "this editor loaded the extension before its API could be watched, so only its contributed commands are called",
    );
    return undefined;
  }
  return {
    entry: await held.load(),
    context: held.context,
    publish: (api) => void (Object(api) === api && Object.setPrototypeOf(exported, Object(api))),
  };
}

/** @param {Stage} stage @returns {Host} */
function realHost(stage) {
  /** @type {Api} */
  const vscode = createRequire(path.join(stage.folder, "package.json"))("vscode");
  const { executeCommand } = vscode.commands;
  let hasChild = false;
  subscribe("child_process", () => {
    hasChild ||= new Error().stack?.includes(stage.folder + path.sep) ?? false;
  });
  // The editor prevents this too, except under test.
  Reflect.set(process, "exit", () => stage.log("process.exit is not carried out in an extension"));

  /** @type {Host["offClock"]} */
  async function offClock(work) {
    let isDone = false;
    const stop = () => (isDone = true);
    work.then(stop, stop);
    for (const end = Date.now() + MAX_OFF_CLOCK_MS; !isDone && Date.now() < end;)
      await stage.wait(1);
    return work;
  }

  return {
    stage,
    vscode,
    offClock,
    load: () => load(stage, vscode, offClock),
    // The window answers in order. The second trip is for what the first answers have set off.
    catchUp: () =>
      offClock(Promise.resolve(executeCommand("noop")).then(() => executeCommand("noop"))),
    async awaitRegistrations(count) {
      const atFirst = count();
      for (let round = 0, before = atFirst; round < MAX_QUIET_ROUNDS; round++, before = count()) {
        await stage.wait(QUIET_MS);
        // A language client registers its providers once its server has answered.
        const awaitsServer = hasChild && count() === atFirst && round * QUIET_MS < SERVER_START_MS;
        if (count() === before && !awaitsServer) return;
      }
    },
    hasStrayed: () => false,
  };
}

module.exports = { realHost };
