// The three ways in which projects start Mocha. Each ends in `drive`.
"use strict";
/** @import { Channel } from "../channel.cjs" */
/** @import { IndexSuite, MochaCliSuite, MochaSuite, RunOrder, TestCliSuite } from "../protocol.js" */
/** @import { Library } from "./library.cjs" */

const path = require("node:path");
const { openDebugger } = require("../debugger.cjs");
const { divertOutput, replace } = require("../output.cjs");
const { Refusal } = require("../refusal.cjs");
const { drive } = require("./drive.cjs");
const { cliPart, findMocha, libraryIn, takeOver } = require("./library.cjs");
const { Loader } = require("./loader.cjs");
const { Report } = require("./report.cjs");

/** @typedef {{ report: Report, loader: Loader }} Tools */

/** @param {Tools} tools @param {RunOrder<MochaCliSuite>} order */
async function runCommandLine({ report }, order) {
  const { channel } = report;
  if (order.debug) openDebugger(channel, order.debug);
  const takeover = takeOver(libraryIn(order.suite.mocha));
  // It exits when it finds no file, or cannot read its options.
  const refuse = () =>
    channel.send({ type: "refused", message: `Mocha did not start:\n${report.idleOutput()}` });
  process.once("exit", refuse);
  const { main } = await cliPart(order.suite.mocha, "cli");
  main(order.suite.arguments);
  const { mocha } = await takeover.taken;
  process.off("exit", refuse);
  takeover.release();
  await drive(mocha, report, order, async (file) => {
    mocha.files = [file];
    await (mocha.loadFilesAsync
      ? mocha.loadFilesAsync()
      : Reflect.get(mocha, "loadFiles").call(mocha));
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
    await drive(mocha, report, order, (file) => loader.loadInto(mocha, file));
  } finally {
    for (const each of preloaded) await each.mochaGlobalTeardown?.();
  }
}

/**
 * The module prepares Mocha as it likes. Where it would run the tests, assay does.
 * @param {Tools} tools @param {RunOrder<IndexSuite>} order
 */
async function runIndex({ report, loader }, order) {
  const name = path.relative(order.suite.project.folder, order.suite.index);
  const Mocha = libraryIn(findMocha(order.suite.index));
  let takeover = takeOver(Mocha);
  let restoreExit = () => {};
  try {
    const index = Object(await loader.load(order.suite.index));
    const run = index.run ?? index.default?.run;
    if (typeof run !== "function") {
      throw new Refusal(`${name} is the extensionTestsPath, but exports no run(): add one`);
    }
    /** @type {(error?: unknown) => void} */
    let finish = () => {};
    /** @type {Promise<undefined>} */
    const finished = new Promise((resolve, reject) => {
      finish = (error) => (error ? reject(error) : resolve(undefined));
      run.call(index, order.suite.index, finish)?.then?.(() => finish(), reject);
    });
    const taken = await Promise.race([takeover.taken, finished]);
    if (!taken) {
      throw new Refusal(`${name} ended without running Mocha, so no test ran: call mocha.run()`);
    }
    takeover.release();
    await drive(taken.mocha, report, order, (file) => loader.loadInto(taken.mocha, file));
    takeover = takeOver(Mocha);
    restoreExit = replace(process, "exit", () => finish());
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

/** @param {Channel} channel @param {RunOrder<MochaSuite>} order @returns {Promise<boolean>} cut short */
async function runMocha(channel, order) {
  const { suite } = order;
  const report = new Report(channel, suite.project.folder);
  const tools = { report, loader: new Loader() };
  const undos = [divertOutput((text) => report.print(text)), guardListeners()];
  try {
    if (suite.kind === "mocha") await runCommandLine(tools, { ...order, suite });
    else if (suite.kind === "index") await runIndex(tools, { ...order, suite });
    else await runTestCli(tools, { ...order, suite });
  } finally {
    undos.forEach((undo) => undo());
  }
  return report.isCutShort || tools.loader.isSpent;
}

module.exports = { runMocha };
