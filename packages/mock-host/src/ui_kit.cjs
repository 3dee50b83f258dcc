// Runs the app's UI kit in a test. The kit is under the GPL, so the test's project must bring it.
"use strict";

const { existsSync, readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");

const KIT = "node_modules/@bible/extension-testing/dist/kit/kth-kit.js";

function readBundledUiKit() {
  for (let folder = process.cwd(); ; folder = dirname(folder)) {
    if (existsSync(join(folder, KIT))) return readFileSync(join(folder, KIT), "utf8");
    if (folder === dirname(folder)) break;
  }
  throw new Error(
    "@assay/mock-host has no copy of the UI kit, which is the app's own code under the GPL, " +
      `and there is no ${KIT} in or above ${process.cwd()}. Install @bible/extension-testing, ` +
      "or pass the text of the app's kth-kit.js as loadUiKit({ code })",
  );
}

/** @param {{ code?: string }} [options] @returns {Promise<unknown>} */
async function loadUiKit({ code = readBundledUiKit() } = {}) {
  if (typeof code !== "string") {
    throw new TypeError('code must be the text of kth-kit.js: read it with the encoding "utf8"');
  }
  // Unlike node:vm, this has the globals of the test's own environment under Jest.
  globalThis.eval(code);
  const { KthKit } = Object(globalThis);
  if (KthKit) return KthKit;
  throw new Error(
    "the script has set no global KthKit: pass the app's kth-kit.js, and run this test in the jsdom environment",
  );
}

module.exports = { loadUiKit, readBundledUiKit };
