// A VS Code extension in the real Extension Host.
"use strict";

const { inspect } = require("../vscode/contributions.cjs");

/** @type {import("../../runtime/smoke/profile.js").Prelude} */
module.exports = {
  inspect,
  // `inspect` runs in a realm, which has none of the modules that these need.
  start: (stage) => require("../vscode/running.cjs").runIn(require("./host.cjs").realHost(stage)),
};
