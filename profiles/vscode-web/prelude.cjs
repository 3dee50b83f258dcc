// A VS Code web extension, loaded as the editor's worker loads it, on a model of the API.
"use strict";
/** @import { Prelude, Stage } from "../../runtime/smoke/profile.js" */
/** @import { Host } from "../vscode/types.js" */

const { inspect } = require("../vscode/contributions.cjs");

/** A timer fires only when no promise has anything left to do. */
const ONE_TURN_MS = 0;
const LATE_REGISTRATION_MS = 300;

/** @param {Stage} stage @param {unknown} vscode */
function loadBundle(stage, vscode) {
  const module = { exports: {} };
  /** @param {string} name */
  function require(name) {
    if (name === "vscode") return vscode;
    const message = `Cannot load module '${name}'. A web extension can require only 'vscode': bundle the module, or do without it if it is Node's`;
    throw Object.assign(new Error(message), { code: "MODULE_NOT_FOUND" });
  }
  stage.runBundle({ module, exports: module.exports, require });
  return module.exports;
}

/** @param {Stage} stage @returns {Host} */
function modelHost(stage) {
  const gaps = new (require("./gaps.cjs").Gaps)(stage);
  require("./worker/globals.cjs").addWorkerGlobals(stage, gaps);
  const { vscode, context, extension } = require("./api/index.cjs").createApi(stage, gaps);
  return {
    stage,
    vscode,
    load: async () => ({
      entry: loadBundle(stage, vscode),
      context,
      publish: (api) => void (extension.exports = api),
    }),
    offClock: (work) => work,
    catchUp: () => stage.wait(ONE_TURN_MS),
    awaitRegistrations: () => stage.wait(LATE_REGISTRATION_MS),
    hasStrayed: () => gaps.isMet,
  };
}

/** @type {Prelude} */
module.exports = {
  inspect,
  start: (stage) => require("../vscode/running.cjs").runIn(modelHost(stage)),
};
