// A VS Code web extension, loaded as the editor's worker loads it, on a model of the API.
"use strict";
/** @import { Prelude, Running, Stage } from "../../runtime/smoke/profile.js" */
/** @import { Gaps } from "./gaps.cjs" */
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

/** @param {Stage} stage @param {InstanceType<typeof Gaps>} gaps @returns {Host} */
function modelHost(stage, gaps) {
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

/** @param {Stage} stage @returns {Running} */
function start(stage) {
  const { completeLanguage, excuseSyntax } = require("./worker/language.cjs");
  const gaps = new (require("./gaps.cjs").Gaps)(stage);
  completeLanguage(stage, gaps);
  /** @type {Stage["breach"]} */
  function breach(reason, message, error) {
    excuseSyntax(stage, gaps, error);
    stage.breach(reason, message, error);
  }
  /** @param {(input?: unknown) => unknown} work */
  const excusing =
    (work) =>
    async (/** @type {unknown} */ input = undefined) => {
      try {
        return await work(input);
      } catch (error) {
        excuseSyntax(stage, gaps, error);
        throw error;
      }
    };
  const running = require("../vscode/running.cjs").runIn(modelHost({ ...stage, breach }, gaps));
  return {
    ...running,
    activate: excusing(running.activate),
    hooks: async () =>
      (await running.hooks()).map((hook) => ({ ...hook, call: hook.call && excusing(hook.call) })),
  };
}

/** @type {Prelude} */
module.exports = { inspect, start };
