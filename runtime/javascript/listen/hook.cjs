// Preloaded into each Node process of a project's test command. In a package manager it shows the
// scripts to assay, in a test framework it follows the tests, and elsewhere it only passes itself on.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const session = require("./session.cjs");

/** The programs of each framework, by their paths within its package. */
const PROGRAMS = [
  { name: "mocha", inner: /\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.c?js)$/ },
  { name: "vitest", inner: /\/(vitest\.mjs|dist\/cli(-wrapper)?\.js)$/ },
  { name: "jest", inner: /\/bin\/jest\.js$/ },
];

const isNodeRunner = process.execArgv.includes("--test") && !process.env.NODE_TEST_CONTEXT;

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
const isProjectsOwn = (script) => script !== "" && !script.includes("/node_modules/");

/** @param {string} script */
function mayUseNodeTest(script) {
  if (process.env.NODE_TEST_CONTEXT) return true;
  return isProjectsOwn(script) && fs.readFileSync(script, "utf8").includes("node:test");
}

/** Vitest is an ES module, so it waits where it is loaded. @param {string} script */
function awaitRun(script) {
  const framework = frameworkOf(script);
  const spare = require("./spare.cjs");
  if (framework?.name === "vitest") return;
  if (framework?.name === "mocha") {
    require("../mocha/command.cjs");
    // Where that file is the main one, loading it would start the tests.
    if (!script.includes("/lib/cli/"))
      spare.preload(script, path.join(framework.folder, "lib/cli/cli.js"));
  } else if (framework) {
    require("../jest/preload.cjs").preloadJest(script);
  } else {
    require("../node_test/runner.cjs");
    spare.preload(__filename, "node:test/reporters");
  }
  spare.awaitRun(framework && process.argv[1]);
}

/** @param {string} script */
function follow(script) {
  const framework = frameworkOf(script);
  if (framework) useCompileCache();
  else if (isProjectsOwn(script)) session.shareOutput();
  if (framework?.name === "mocha") require("../mocha/command.cjs").attach(framework.folder);
  else if (framework?.name === "vitest") require("../vitest/main.cjs").attach(framework.folder);
  else if (framework) require("../jest/arrival.cjs").checkVersion(framework.folder);
  else if (isNodeRunner) require("../node_test/runner.cjs").skipUnwantedFiles();
  else if (mayUseNodeTest(script)) require("../node_test/main.cjs").attach(script);
}

/** From Node 22 on. V8 counts less exactly in code that comes from a cache. */
function useCompileCache() {
  const { enableCompileCache } = Object(require("node:module"));
  if (!enableCompileCache || session.spareRole || process.env.NODE_V8_COVERAGE) return;
  const { compileCache } = session.readOrder();
  if (compileCache) enableCompileCache(compileCache);
}

function attach() {
  const work = session.takeWork();
  if (work) {
    require(work.module).serve(work);
    return;
  }
  if (session.isOpaqueStep() || session.isCollected()) {
    session.stopListening();
    return;
  }
  if (session.spareRole === "main") require("./spare_worker.cjs").followWorkers();
  require("./children.cjs").followScripts();
  require("../jest/arrival.cjs").awaitJest();
  if (session.spareRole === "main") awaitRun(isNodeRunner ? "" : mainScript());
  if (session.spareRole === "worker") {
    require("../node_test/main.cjs");
    for (const name of ["node:assert", "node:test"]) require(name);
    require("./spare_worker.cjs").awaitHandOver();
  }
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

attach();
