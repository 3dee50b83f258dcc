// Loads an extension as the Bible app does. Each activation compiles what it requires, so files are
// required where they are first needed.
"use strict";
/** @import { Prelude, Stage } from "../../runtime/smoke/profile.js" */
/** @import { Loose } from "./types.js" */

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

/** @type {Prelude} */
module.exports = {
  inspect: (extension) => require("./inspect.cjs").inspect(extension),
  start(stage) {
    const host = new (require("./host.cjs").Host)(stage);
    host.answer = String(stage.corpus.referenceStrings[0] ?? "");
    return {
      activate() {
        host.exports = exportsOfBundle(stage);
        return host.exports.activate(require("./api.cjs").createApi(host));
      },
      hooks: () => require("./hooks.cjs").hooksOf(host, stage),
      deactivate: () => host.exports.deactivate?.(),
      keep: () => host.keep(),
    };
  },
};
