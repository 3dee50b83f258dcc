// Preloaded into each Node process of a project's test command. In a package manager it shows the
// scripts to assay, in a test framework it follows the tests, and elsewhere it only passes itself on.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

/** The programs of each framework, by their paths within its package. */
const PROGRAMS = [
  { name: "mocha", inner: /\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.c?js)$/ },
  { name: "vitest", inner: /\/(vitest\.mjs|dist\/cli(-wrapper)?\.js)$/ },
  { name: "jest", inner: /\/bin\/jest\.js$/ },
];

/** @returns {string} the real path of the main script; empty if there is none */
function mainScript() {
  try {
    return require.resolve(process.argv[1]);
  } catch {
    return "";
  }
}

/** @param {string} script @returns {{ name: string, folder: string } | undefined} */
function frameworkOf(script) {
  for (const { name, inner } of PROGRAMS) {
    const folder = script.replace(inner, "");
    const manifest = path.join(folder, "package.json");
    if (folder !== script && fs.existsSync(manifest) && require(manifest).name === name) {
      return { name, folder };
    }
  }
  return undefined;
}

/** @param {string} script */
function mayUseNodeTest(script) {
  if (process.env.NODE_TEST_CONTEXT) return true;
  const isOwn = script !== "" && !script.includes("/node_modules/");
  const isRunner = process.execArgv.includes("--test");
  return isOwn && !isRunner && fs.readFileSync(script, "utf8").includes("node:test");
}

/** @param {string} script */
function follow(script) {
  const framework = frameworkOf(script);
  if (framework?.name === "mocha") require("../mocha/command.cjs").attach(framework.folder);
  else if (framework?.name === "vitest") require("../vitest/main.cjs").attach(framework.folder);
  else if (framework) require("../jest/arrival.cjs").checkVersion(framework.folder);
  else if (mayUseNodeTest(script)) require("../node_test/main.cjs").attach(script);
}

function attach() {
  const session = require("./session.cjs");
  const work = session.takeWork();
  if (work) {
    require(work.module).serve(work);
    return;
  }
  if (session.isOpaqueStep()) {
    session.stopListening();
    return;
  }
  require("./children.cjs").followScripts();
  require("../jest/arrival.cjs").awaitJest();
  follow(mainScript());
  // A wrapper such as nyc 14 runs in the framework's own process, and then changes the main script.
  const Module = require("node:module");
  const { runMain } = Module;
  const [, first] = process.argv;
  Module.runMain = (...values) => {
    if (process.argv[1] !== first) follow(mainScript());
    runMain(...values);
  };
}

if (require("node:worker_threads").isMainThread) attach();
