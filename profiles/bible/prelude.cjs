// Loads an extension as the Bible app does. Each activation compiles what it requires, so files are
// required where they are first needed.
"use strict";
/** @import { Prelude, Stage } from "../../runtime/smoke/profile.js" */
/** @import { Handler, Host, Loose } from "./types.js" */

/** @param {Stage} stage @returns {Loose} */
function exportsOfBundle(stage) {
  /** @param {unknown} specifier */
  function refuseToRequire(specifier) {
    throw require("./modules.cjs").refusal(stage, specifier);
  }
  const module = { exports: /** @type {Loose} */ ({}) };
  stage.runBundle({ exports: module.exports, module, require: refuseToRequire });
  if (typeof module.exports?.activate !== "function") {
    throw new Error(
      `${stage.entry} exports no function named activate. Build it as CommonJS, not as an IIFE, ` +
        "and export activate by name",
    );
  }
  return module.exports;
}

/**
 * The engine's own words do not say that a part of the API is missing, or why.
 * @param {Host} host @param {Handler} work @returns {Handler}
 */
function explaining(host, work) {
  return async (input) => {
    host.gapsMet.clear();
    try {
      return await work(input);
    } catch (error) {
      if (error instanceof TypeError) error.message = [error.message, ...host.gapsMet].join(". ");
      throw error;
    }
  };
}

/** @type {Prelude} */
module.exports = {
  inspect: (extension) => require("./inspect.cjs").inspect(extension),
  start(stage) {
    const host = new (require("./host.cjs").Host)(stage);
    const bridge = () => require("./bridge.cjs");
    host.answer = String(stage.corpus.referenceStrings[0] ?? "");
    if (stage.isLive) bridge().connectPanels(host, stage);
    return {
      activate: explaining(host, () => {
        host.exports = exportsOfBundle(stage);
        return host.exports.activate(require("./api.cjs").createApi(host));
      }),
      hooks: () =>
        require("./hooks.cjs")
          .hooksOf(host, stage)
          .map((hook) => ({ ...hook, call: hook.call && explaining(host, hook.call) })),
      deactivate: () => host.exports.deactivate?.(),
      keep: () => host.keep(),
      panels: () => bridge().panelsOf(host),
      hearPanel: (order) => bridge().hearPanel(host, stage, order),
    };
  },
};
