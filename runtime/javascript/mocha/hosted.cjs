// The two ways in which an extension starts Mocha in its host. Each ends in `drive`.
"use strict";
/** @import { Channel } from "../channel.cjs" */
/** @import { IndexSuite, RunOrder, TestCliSuite } from "../protocol.js" */

const path = require("node:path");
const { callRun, watchAsOneTest } = require("../host/tests_module.cjs");
const { divertOutput, replace } = require("../output.cjs");
const { packageFolder } = require("../packages.cjs");
const { Refusal } = require("../refusal.cjs");
const { chooseFiles, drive } = require("./drive.cjs");
const { libraryIn, takeOver } = require("./library.cjs");
const { Loader } = require("./loader.cjs");
const { Report } = require("./report.cjs");

/** @typedef {{ report: Report, loader: Loader }} Tools */

/**
 * A launch script passes its filter in a variable. One that it has not set is from some other run.
 * @param {RegExp} filter @param {string[]} ownVariables
 */
function isInherited(filter, ownVariables) {
  const texts = [filter.source, filter.source.replaceAll("\\", ""), String(filter)];
  return Object.entries(process.env).some(
    ([name, value = ""]) => !ownVariables.includes(name) && texts.includes(value),
  );
}

/** @param {Tools} tools @param {Mocha} mocha @param {RunOrder} order */
function driveInHost({ report, loader }, mocha, order) {
  const { project, ownVariables } = order.suite;
  if (mocha.options.parallel) mocha.parallelMode(false);
  mocha.reporter(Object(function Silent() {}));
  return drive(mocha, report, order, {
    files: chooseFiles(mocha, report, project),
    load: (file) => loader.loadInto(mocha, file),
    ignoresFilter: (filter) => isInherited(filter, ownVariables),
  });
}

/** @param {Tools} tools @param {RunOrder<TestCliSuite>} order */
async function runTestCli({ report, loader }, order) {
  const { suite } = order;
  const Mocha = libraryIn(suite.mocha);
  const mocha = new Mocha({ ui: "tdd", ...suite.options, reporter: undefined });
  const preloaded = [];
  for (const file of suite.preload) preloaded.push(Object(await loader.load(file)));
  for (const each of preloaded) await each.mochaGlobalSetup?.();
  mocha.files = suite.files;
  try {
    await driveInHost({ report, loader }, mocha, order);
  } finally {
    for (const each of preloaded) await each.mochaGlobalTeardown?.();
  }
}

/**
 * The module prepares Mocha as it likes. Where it would run the tests, assay does.
 * @param {Tools} tools @param {RunOrder<IndexSuite>} order
 */
async function runIndex({ report, loader }, order) {
  const { suite } = order;
  const name = path.relative(suite.project.folder, suite.index);
  const folder = packageFolder("mocha", path.dirname(suite.index));
  const Mocha = folder ? libraryIn(folder) : undefined;
  let takeover = takeOver(Mocha);
  let restoreExit = () => {};
  try {
    const tellAsOneTest = watchAsOneTest(report, suite);
    const { finished, finish } = callRun(await loader.load(suite.index), suite);
    let taken;
    try {
      taken = await Promise.race([takeover.taken, finished]);
    } catch (error) {
      if (takeover.isPrepared()) throw error;
      return tellAsOneTest(error ?? "run() was rejected");
    }
    if (!taken) {
      if (!takeover.isPrepared()) return tellAsOneTest();
      throw new Refusal(`${name} ended without running Mocha, so no test ran: call mocha.run()`);
    }
    takeover.release();
    await driveInHost({ report, loader }, taken.mocha, order);
    takeover = takeOver(Mocha);
    restoreExit = replace(process, "exit", finish);
    taken.conclude();
    if (taken.isRepeated() || (await Promise.race([takeover.taken, finished]))) {
      throw new Error(`${name} runs Mocha twice, and only the first run was made: use one`);
    }
  } finally {
    takeover.release();
    restoreExit();
  }
}

/** Mocha leaves its listeners behind, and a warm host must not collect them. */
function guardListeners() {
  const emitter = /** @type {NodeJS.EventEmitter} */ (process);
  const names = ["uncaughtException", "unhandledRejection"];
  const before = new Set(names.flatMap((name) => emitter.listeners(name)));
  return () => {
    for (const name of names) {
      for (const listener of emitter.listeners(name).filter((each) => !before.has(each))) {
        emitter.off(name, /** @type {() => void} */ (listener));
      }
    }
  };
}

/** @param {Channel} channel @param {RunOrder} order @returns {Promise<boolean>} cut short */
async function runMocha(channel, order) {
  const { suite } = order;
  const report = new Report(channel, suite.project.folder);
  const tools = { report, loader: new Loader() };
  const undos = [divertOutput((text) => report.print(text)), guardListeners()];
  try {
    if (suite.kind === "index") await runIndex(tools, { ...order, suite });
    else await runTestCli(tools, { ...order, suite });
  } finally {
    undos.forEach((undo) => undo());
  }
  // What has timed out may still be running, so its host serves no later run.
  return report.isCutShort || report.hasTimedOut || tools.loader.isSpent;
}

module.exports = { runMocha };
