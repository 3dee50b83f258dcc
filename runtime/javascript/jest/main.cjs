// Follows Jest's main process. Each file is followed where it runs: see circus.cjs.
"use strict";
/** @import { Ended } from "../afterwards.cjs" */
/** @import { CommandOrder, Outcome, Work } from "../protocol.js" */
/** @import { TestResult } from "@jest/test-result" */
/** @import { Config } from "@jest/types" */

const path = require("node:path");
const { stripVTControlCharacters } = require("node:util");
const { reportEnded, unheardFiles } = require("../afterwards.cjs");
const { failureOf } = require("../failure.cjs");
const { equipWorkers } = require("../listen/children.cjs");
const { Launch } = require("../listen/launch.cjs");
const session = require("../listen/session.cjs");
const { listVariants } = require("../listing.cjs");
const { sourceFinder } = require("../sources.cjs");
const { checkVersion } = require("./arrival.cjs");
const { followCircus, keyOf } = require("./circus.cjs");

/** @typedef {typeof import("@jest/core")} Core */
/** @typedef {import("@jest/test-result").Test} JestTest */

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** @param {CommandOrder} order @returns {Partial<Config.Argv>} */
function flagsFor(order) {
  return {
    ...{ watch: false, watchAll: false },
    ...(!order.isWhole && { coverage: false, collectCoverage: false }),
    ...(order.isCi !== null && !process.argv.includes("--ci") && { ci: order.isCi }),
    ...(order.updatesSnapshots && { updateSnapshot: true, ci: false }),
    ...(order.bail && { bail: 1 }),
    ...(order.workers && { maxWorkers: order.workers }),
    ...(order.timeoutMs !== undefined && { testTimeout: order.timeoutMs || LONGEST_TIMER_MS }),
    ...(order.debug && { runInBand: true, maxWorkers: undefined }),
  };
}

/** @param {Launch} launch @param {TestResult} result @param {string} source @returns {Ended[]} */
function endedIn({ maps }, result, source) {
  /** @type {Ended[]} */
  const top = [];
  for (const { ancestorTitles, title, status, failureMessages, location } of result.testResults) {
    let siblings = top;
    for (const name of ancestorTitles) {
      const last = siblings.at(-1);
      if (!last?.children || last.title !== name)
        siblings.push({ title: name, line: 0, children: [] });
      siblings = siblings.at(-1)?.children ?? [];
    }
    const stack = failureMessages.join("\n");
    /** @type {Outcome} */
    const outcome =
      status === "failed"
        ? {
            ...failureOf({ message: stack.split(/\n\s+at /)[0], stack }, maps, source),
            verdict: "failed",
          }
        : { verdict: status === "passed" ? "passed" : "skipped" };
    siblings.push({ title, line: location?.line ?? 0, outcome });
  }
  return top;
}

/** @param {Launch} launch @param {TestResult} result @param {string} source */
function faultOf({ maps }, { testExecError: error, failureMessage }, source) {
  const whole = stripVTControlCharacters(failureMessage ?? "");
  const message = error?.message || whole.slice(whole.lastIndexOf("● ")).split(/\n\s+at /)[0];
  return failureOf({ message: message.trim(), stack: error?.stack }, maps, source);
}

/**
 * @param {Launch} launch @param {Awaited<ReturnType<Core["createTestScheduler"]>>} scheduler
 * @param {JestTest[]} tests @param {(tests: JestTest[]) => Promise<unknown>} schedule
 */
async function runWanted(launch, scheduler, tests, schedule) {
  const { channel, order, maps } = launch;
  const sourceOf = sourceFinder(
    tests.map((test) => test.path),
    order.project,
    maps,
  );
  const wanted = listVariants(channel, tests, ({ path: file, context: { config } }) => ({
    file: sourceOf(file),
    variant: config.displayName?.name ?? path.basename(config.rootDir),
  }));
  /** @type {Work["files"]} */
  const files = {};
  for (const [{ path: file, context }, node] of wanted) {
    files[keyOf(context.config, file)] = { node, source: sourceOf(file) };
  }
  followCircus(launch, files);
  const module = require.resolve("./circus.cjs");
  const release = equipWorkers(/\/jest-worker\/build\/.*processChild\.js$/, {
    module,
    step: session.step,
    files,
  });
  /** @param {JestTest} test @param {TestResult} result */
  const onTestResult = (test, result) => {
    const { node, source } = files[keyOf(test.context.config, test.path)];
    if (result.testResults.length > 0 && unheardFiles(channel, [node]).has(node)) {
      reportEnded(channel, node, endedIn(launch, result, source));
    }
    if (result.testExecError) launch.broke(node, faultOf(launch, result, source));
  };
  scheduler.addReporter({ onTestResult });
  const own = tests.filter((test) => wanted.has(test));
  /** @param {JestTest} test */
  const nameOf = (test) => path.relative(order.project.folder, test.path);
  try {
    return await schedule(
      order.seed ? require("../shuffle.cjs").shuffled(own, order.seed, nameOf) : own,
    );
  } finally {
    // A script that runs Jest again in this process judges that run itself.
    release();
    for (const key of Object.keys(files)) delete files[key];
  }
}

/** The scheduler's class is only to be had from an instance. @param {Core} core @param {Launch} launch */
function takeOverScheduling(core, launch) {
  const state = { hasBegun: false };
  const search = core.SearchSource.prototype;
  const { getTestPaths } = search;
  search.getTestPaths = async function (globalConfig, ...rest) {
    search.getTestPaths = getTestPaths;
    const quiet = { ...globalConfig, reporters: [], collectCoverage: false, notify: false };
    const sample = await Object(core).createTestScheduler(quiet, {}, {});
    const scheduling = Object.getPrototypeOf(sample);
    const { scheduleTests } = scheduling;
    /** @param {JestTest[]} tests @param {unknown} watcher */
    scheduling.scheduleTests = function (tests, watcher) {
      scheduling.scheduleTests = scheduleTests;
      state.hasBegun = true;
      return runWanted(launch, this, tests, (own) => scheduleTests.call(this, own, watcher));
    };
    return getTestPaths.call(this, globalConfig, ...rest);
  };
  return state;
}

/** @param {Core} core @param {string} file of that module @returns {Core} */
function followed(core, file) {
  if (!session.isListening()) return core;
  /** @type {Core["runCLI"]} */
  async function runCLI(argv, projects) {
    if (session.isListening()) checkVersion(path.resolve(file, "../.."));
    if (!session.isListening() || argv.listTests || argv.showConfig || argv.clearCache) {
      return core.runCLI(argv, projects);
    }
    const launch = new Launch();
    session.stopListening();
    launch.openDebugger();
    const scheduling = takeOverScheduling(core, launch);
    try {
      return await core.runCLI({ ...argv, ...flagsFor(launch.order) }, projects);
    } catch (error) {
      if (scheduling.hasBegun) launch.broke(null, failureOf(error, launch.maps));
      throw error;
    } finally {
      launch.finish();
    }
  }
  return Object.defineProperty({ ...core, runCLI }, "__esModule", { value: true });
}

module.exports = { followed };
