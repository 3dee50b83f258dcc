// What a spare process loads of Jest. No environment is among it: each notes the globals as it
// loads, and `globalSetup` may add to those.
"use strict";

const { preload } = require("../listen/spare.cjs");

/** What a run loads, by the package that depends on it. */
const PARTS = {
  "": "yargs import-local jest-validate",
  "@jest/core":
    "jest-watcher jest-resolve jest-snapshot jest-message-util @jest/reporters @jest/console @jest/test-result",
  "@jest/core jest-config": "parse-json strip-json-comments @jest/test-sequencer",
  "@jest/core jest-haste-map": "fdir picomatch jest-worker",
  "@jest/core jest-resolve": "unrs-resolver resolve",
  "@jest/core jest-runner": "emittery p-limit jest-docblock",
  "@jest/core jest-runtime": "jest-mock @jest/fake-timers",
  "@jest/core @jest/transform": "pirates write-file-atomic fast-json-stable-stringify",
};

/** Babel loads most of itself for its first file. @param {string} script Jest's */
function preloadBabel(script) {
  const chain = ["jest-cli", "jest-config", "babel-jest"];
  const [babel, preset] = ["@babel/core", "babel-preset-jest"].map((name) =>
    preload(script, ...chain, name),
  );
  if (!preload(script, ...chain) || !babel || !preset) return;
  const settings = {
    configFile: false,
    babelrc: false,
    browserslistConfigFile: false,
    sourceMaps: "both",
  };
  babel.transformSync(
    "describe('', () => it('', async () => { const { a } = require('a'); a(1); }));",
    { ...settings, presets: [preset] },
  );
}

/** @param {string} script Jest's */
function preloadJest(script) {
  // Its program does this before it loads anything.
  process.env.NODE_ENV ??= "test";
  for (const [way, names] of Object.entries(PARTS)) {
    const chain = `jest-cli ${way}`.trim().split(" ");
    preload(script, ...chain);
    for (const name of names.split(" ")) preload(script, ...chain, name);
  }
  // Yargs takes longer for its first parse than Jest does to find the files.
  preload(script, "jest-cli", "yargs")?.([]).parseSync([]);
  preloadBabel(script);
}

module.exports = { preloadJest };
